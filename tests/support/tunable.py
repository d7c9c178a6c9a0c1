"""A bot with parameters that starts in no time, for the tiny game."""

from tests.workers.hosting.bots import write_files

# It bids its highest card if `bold`, and else its lowest. Its start message goes to its log.
_SCRIPT = """\
read -r start; echo "$start threads=$OMP_NUM_THREADS" >&2; echo '{"type":"ready"}'
case $start in *'"crash":true'*) exit 1;; esac
id=0
while read -r line; do
  id=$((id + 1)); index=0; rest=${line#*'"moves":'}; rest=${rest#*card}
  case $start in *'"bold":true'*)
    while [ "$rest" != "${rest#*card}" ]; do index=$((index + 1)); rest=${rest#*card}; done
  esac
  echo '{"type":"move","id":'$id',"index":'$index'}'
done
"""
DEFAULTS = {"bold": False, "crash": False, "depth": 2, "risk": 0.5, "style": "calm"}
_MANIFEST = """\
run = "sh play"
[params]
bold = false
crash = false
depth = 2
risk = 0.5
style = "calm"
"""


def write_tunable(folder):
    return write_files(folder, {"play": _SCRIPT, "bot.toml": _MANIFEST})
