import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToIntBiFunction;

/** The conversation with the referee: one JSON message per line, on stdin and stdout. */
final class Protocol {
    private static final Iterator<String> lines = new BufferedReader(
            new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().iterator();

    /** Plays one match. {@code choose} returns an index into the turn's moves. */
    static void play(ToIntBiFunction<Game.Start, Game.Decide> choose) {
        Game.Start start = Game.Start.decode(receive("start"));
        send("{\"type\":\"ready\"}");
        while (true) {
            Game.Decide turn = Game.Decide.decode(receive("decide"));
            int index = choose.applyAsInt(start, turn);
            send("{\"type\":\"move\",\"id\":" + turn.id() + ",\"index\":" + index + "}");
        }
    }

    /** Requests to the simulator, each as JSON. The result of a wrong one has an error. */
    static List<Game.Simulated> simulateAll(List<String> requests) {
        send("{\"type\":\"simulate\",\"requests\":[" + String.join(",", requests) + "]}");
        return receive("simulated").get("results").list(Game.Simulated::decode);
    }

    /** One request, which throws if it is wrong. */
    static Game.Simulated simulate(String request) {
        Game.Simulated result = simulateAll(List.of(request)).get(0);
        if (result.error() != null) throw new IllegalArgumentException(result.error());
        return result;
    }

    /** A full game that agrees with your view. The seed, which needs no escapes, deals the rest. */
    static Game.Simulated imagine(String seed) {
        return simulate("{\"op\":\"imagine\",\"seed\":\"" + seed + "\"}");
    }

    /** The index that greedy would play, and a shortlist of those worth a search. */
    static Game.Simulated suggest(int state, String seed) {
        return simulate("{\"op\":\"suggest\",\"state\":" + state + ",\"seed\":\"" + seed + "\"}");
    }

    /** The values once the move is played, and greedy has played every seat for that many turns. */
    static Game.Simulated playout(int state, int index, int turns, String seed) {
        return simulate("{\"op\":\"playout\",\"policy\":\"greedy\",\"state\":" + state
                + ",\"index\":" + index + ",\"turns\":" + turns + ",\"seed\":\"" + seed + "\"}");
    }

    /** The next message of that type. The program ends with its input. */
    private static Json receive(String type) {
        while (true) {
            if (!lines.hasNext()) System.exit(0);
            Json message = Json.parse(lines.next());
            if (message.get("type").text().equals(type)) return message;
        }
    }

    private static void send(String line) {
        System.out.println(line);
        System.out.flush();
    }
}
