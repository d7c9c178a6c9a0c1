import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A bot that searches. Greedy's move stands unless another does better in the same imagined deals.
 * bot.toml sets the effort.
 */
public class Bot {
    /** The seat's lead over its best rival where a playout stopped. Winning outweighs any lead. */
    static double worth(Game.Simulated result, int seat) {
        var values = new ArrayList<>(result.values());
        for (int s = 0; result.outcome() != null && s < values.size(); s++) {
            values.set(s, values.get(s) - 100 * result.outcome().places().get(s));
        }
        double own = values.remove(seat);
        return own - Collections.max(values);
    }

    static int choose(Game.Start start, Game.Decide turn) {
        // A tenth of the clock, less its last second, so that it lasts however long the match is.
        long deadline = System.nanoTime() + (turn.timeLeftMs() - 1000) / 10 * 1_000_000L;
        int challengers = start.params().get("challengers").integer();
        int deals = start.params().get("deals").integer();
        int turns = 1 + start.params().get("rounds").integer() * start.players();

        String id = String.valueOf(turn.id());
        Game.Simulated advice = Protocol.suggest(Protocol.imagine(id).state(), id);
        int favourite = advice.index();
        var totals = new LinkedHashMap<>(Map.of(favourite, 0.0));
        for (int index : advice.shortlist()) {
            if (totals.size() <= challengers) totals.put(index, 0.0);
        }

        for (int deal = 0; deal < deals && totals.size() > 1; deal++) {
            String seed = id + "/" + deal;
            int state = Protocol.imagine(seed).state();
            for (var racer : totals.entrySet()) {
                if (System.nanoTime() >= deadline) return favourite;
                Game.Simulated result = Protocol.playout(state, racer.getKey(), turns, seed);
                racer.setValue(racer.getValue() + worth(result, start.seat()));
            }
            // A challenger drops out as soon as it is not ahead.
            double par = totals.get(favourite) + 0.01;
            totals.entrySet().removeIf(r -> r.getKey() != favourite && r.getValue() <= par);
        }
        return Collections.max(totals.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    public static void main(String[] args) {
        Protocol.play(Bot::choose);
    }
}
