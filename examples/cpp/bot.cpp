// A remote bot that needs only bot.proto.
//
//   make
//   LADDER_BOT_KEY=... LADDER_GATEWAY_ADDRESS=HOST:PORT build/bot
#include <grpcpp/grpcpp.h>
#include <signal.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <mutex>
#include <random>
#include <string>
#include <thread>

#include "bot.grpc.pb.h"

using namespace std::chrono_literals;
using namespace tabletop::v1;

// Your bot goes here. It returns the index of a move. To look at view_json(), events_json() and
// moves_json(), use any JSON library.
int choose(const Decide& decide) {
  static std::mt19937 luck{std::random_device{}()};
  return luck() % decide.move_count();
}

std::string setting(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value ? value : otherwise;
}

std::shared_ptr<grpc::Channel> dial(std::string address) {
  auto credentials = grpc::InsecureChannelCredentials();
  if (address.rfind("grpcs://", 0) == 0) {
    std::ifstream authorities(setting("LADDER_CA_FILE"));
    grpc::SslCredentialsOptions tls;
    tls.pem_root_certs.assign(std::istreambuf_iterator<char>(authorities), {});
    credentials = grpc::SslCredentials(tls);
  }
  if (auto scheme = address.find("://"); scheme != std::string::npos) address.erase(0, scheme + 3);
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // To a proxy, loopback would be its own machine.
  for (const char* loopback : {"localhost:", "127.", "[::1]"}) {
    if (address.rfind(loopback, 0) == 0) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  }
  return grpc::CreateCustomChannel(address, credentials, arguments);
}

// Ctrl-C is handled on another thread, and a stream takes one writer at a time.
std::mutex writing;
std::unique_ptr<grpc::ClientReaderWriter<PlayRequest, PlayResponse>> stream;
unsigned offered = 1;

void send_offer() {
  PlayRequest request;
  request.mutable_offer()->set_matches(offered);
  if (stream) stream->Write(request);
}

void answer(const PlayResponse& response) {
  PlayRequest reply;
  if (response.has_start()) {
    reply.mutable_ready()->set_match(response.start().match());
  } else if (response.has_decide()) {
    reply.mutable_move()->set_match(response.decide().match());
    reply.mutable_move()->set_id(response.decide().id());
    reply.mutable_move()->set_index(choose(response.decide()));
  } else {
    if (response.has_welcome()) std::cerr << response.welcome().bot() << " is connected.\n";
    if (response.has_end()) std::cerr << "Match " << response.end().match() << " is over.\n";
    if (response.has_notice()) std::cerr << response.notice().text() << "\n";
    return;
  }
  std::lock_guard lock(writing);
  stream->Write(reply);
}

grpc::Status play_one_connection() {
  auto service = BotService::NewStub(dial(setting("LADDER_GATEWAY_ADDRESS", "127.0.0.1:50051")));
  grpc::ClientContext context;
  context.AddMetadata("authorization", "Bearer " + setting("LADDER_BOT_KEY"));
  {
    std::lock_guard lock(writing);
    stream = service->Play(&context);
    send_offer();
  }
  for (PlayResponse response; stream->Read(&response);) answer(response);
  std::lock_guard lock(writing);
  grpc::Status status = stream->Finish();
  stream.reset();
  return status;
}

void drain_on_interrupt() {
  static sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, nullptr);
  std::thread([] {
    int number;
    sigwait(&interrupt, &number);
    std::cerr << "Finishing the matches already paired. Ctrl-C again forfeits them.\n";
    std::thread([] {
      std::lock_guard lock(writing);
      offered = 0;
      send_offer();
    }).detach();
    sigwait(&interrupt, &number);
    std::_Exit(1);
  }).detach();
}

int main() {
  drain_on_interrupt();
  for (auto pause = 200ms;; pause = std::min(2 * pause, 5000ms)) {
    auto began = std::chrono::steady_clock::now();
    grpc::Status status = play_one_connection();
    std::cerr << status.error_message() << "\n";
    switch (status.error_code()) {
      case grpc::OK:
        return 0;
      case grpc::UNAUTHENTICATED:
      case grpc::ABORTED:
      case grpc::INVALID_ARGUMENT:
        return 1;
      default:
        if (std::chrono::steady_clock::now() - began > 5s) pause = 200ms;
        std::this_thread::sleep_for(pause);
    }
  }
}
