# On Debian or Ubuntu: apt install g++ make pkg-config libgrpc++-dev protobuf-compiler-grpc
PROTO ?= ../../protos/tabletop/v1/bot.proto
BUILD ?= build
CXXFLAGS ?= -O2

# Compiled as one unit, so that gRPC's large headers are read once.
$(BUILD)/bot: bot.cpp $(PROTO)
	mkdir -p $(BUILD)
	protoc -I $(dir $(PROTO)) --cpp_out=$(BUILD) --grpc_out=$(BUILD) \
		--plugin=protoc-gen-grpc=$$(command -v grpc_cpp_plugin) $(PROTO)
	$(CXX) -std=c++17 $(CXXFLAGS) -I $(BUILD) -include bot.pb.cc -include bot.grpc.pb.cc bot.cpp \
		$$(pkg-config --cflags --libs grpc++ protobuf) -o $@
