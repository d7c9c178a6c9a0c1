import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;

/** A bot that plays at random. Make {@code choose} smarter. */
public class Bot {
    static final Random dice = new Random();

    /**
     * Returns an index into the turn's "moves". Its "view" is what you can see, its "events" what
     * happened since your last move, and start's "components" are the cards and the board.
     * System.err writes to your log.
     */
    static int choose(Json start, Json turn) {
        List<Json> moves = turn.get("moves").items();
        if (turn.get("id").integer() == 1) {
            System.err.println("Turn " + turn.get("view").get("turn").integer() + ": "
                    + moves.size() + " moves, such as " + moves.get(0).get("type").text());
        }
        return dice.nextInt(moves.size());
    }

    public static void main(String[] args) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Json start = null;
        for (String line; (line = input.readLine()) != null; ) {
            Json message = Json.parse(line);
            String type = message.get("type").text();
            if (type.equals("start")) {
                start = message;
                // Seeded from the match, so that `ladder replay debug` sees the same choices.
                dice.setSeed(start.get("seed_hash").text().hashCode() + start.get("seat").integer());
                System.out.println("{\"type\":\"ready\"}");
            } else if (type.equals("decide")) {
                System.out.println("{\"type\":\"move\",\"id\":" + message.get("id").integer()
                        + ",\"index\":" + choose(start, message) + "}");
            }
            System.out.flush();
        }
    }
}
