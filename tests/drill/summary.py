import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

PROBLEMS_SHOWN = 10


def show(audit):
    """Print an audit, and return whether it passed."""
    figures = audit["figures"]
    by_purpose = ", ".join(f"{count} {name}" for name, count in sorted(figures["matches"].items()))
    print(f"Matches        {sum(figures['matches'].values())} ({by_purpose})")
    print(f"Tournaments    {figures['tournaments']}")
    print(f"Attempts lost  {figures['attempts_lost']} ({figures['attempts_excused']} excused)")
    print(f"Rejected       {figures['reports_rejected']} reports")
    print(f"Recalled       {figures['results_recalled']} results")
    for condition, problems in audit["problems"].items():
        print(f"{'FAILED' if problems else 'ok':8}{condition}")
        for problem in problems[:PROBLEMS_SHOWN]:
            print(f"{'':10}{problem}")
    return not any(audit["problems"].values())


@contextmanager
def folder_kept_on_failure():
    folder = Path(tempfile.mkdtemp(prefix="ladder-drill-"))
    print(f"Logs are in {folder}, which stays if this fails.", flush=True)
    yield folder
    shutil.rmtree(folder)
