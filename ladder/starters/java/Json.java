import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Just enough JSON to read the referee's messages, which are compact and well formed. */
@SuppressWarnings("unchecked")
record Json(Object value) {
    boolean isNull() { return value == null; }
    boolean bool() { return (Boolean) value; }
    double number() { return (Double) value; }
    int integer() { return (int) number(); }
    String text() { return (String) value; }
    List<Json> items() { return (List<Json>) value; }
    Map<String, Json> fields() { return (Map<String, Json>) value; }

    /** A key that is not there gives a value that {@code isNull}. */
    Json get(String key) {
        return value instanceof Map && fields().containsKey(key) ? fields().get(key) : new Json(null);
    }

    // For the types of Game.java. What is missing, or of another shape, gives zero or empty.
    <T> T or(T fallback) { return fallback.getClass().isInstance(value) ? (T) value : fallback; }

    Json withDefaults(String defaults) {
        Json whole = parse(defaults);
        if (value instanceof Map) whole.fields().putAll(fields());
        return whole;
    }

    <T> T nullable(Function<Json, T> decode) { return isNull() ? null : decode.apply(this); }

    <T> List<T> list(Function<Json, T> decode) {
        var list = new ArrayList<T>();
        if (value instanceof List) for (Json item : items()) list.add(decode.apply(item));
        return list;
    }

    <T> Map<String, T> map(Function<Json, T> decode) {
        var map = new LinkedHashMap<String, T>();
        if (value instanceof Map) fields().forEach((key, item) -> map.put(key, decode.apply(item)));
        return map;
    }

    static Json parse(String line) { return new Reader(line).read(); }

    private static class Reader {
        final String line;
        int at;

        Reader(String line) { this.line = line; }

        boolean skip(String word) {
            boolean found = line.startsWith(word, at);
            if (found) at += word.length();
            return found;
        }

        Json read() {
            if (skip("{")) {
                var fields = new LinkedHashMap<String, Json>();
                for (; !skip("}"); skip(",")) {
                    String key = read().text();
                    skip(":");
                    fields.put(key, read());
                }
                return new Json(fields);
            }
            if (skip("[")) {
                var items = new ArrayList<Json>();
                for (; !skip("]"); skip(",")) items.add(read());
                return new Json(items);
            }
            if (skip("\"")) return new Json(readText());
            if (skip("null")) return new Json(null);
            if (skip("true")) return new Json(true);
            if (skip("false")) return new Json(false);
            int from = at;
            while (",]}".indexOf(line.charAt(at)) < 0) at++;
            return new Json(Double.parseDouble(line.substring(from, at)));
        }

        String readText() {
            var text = new StringBuilder();
            while (!skip("\"")) {
                if (!skip("\\")) {
                    text.append(line.charAt(at++));
                } else if (skip("u")) {
                    text.append((char) Integer.parseInt(line.substring(at, at += 4), 16));
                } else {
                    text.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(line.charAt(at++))));
                }
            }
            return text.toString();
        }
    }
}
