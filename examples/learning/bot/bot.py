"""Draws each move with the odds that its network gives. `train.py` makes the network."""

from pathlib import Path

import numpy as np
import onnxruntime

from ladder.sdk import run

NETWORK = onnxruntime.InferenceSession(Path(__file__).with_name("policy.onnx"))
TRAINED_ON = int(NETWORK.get_modelmeta().custom_metadata_map["encoding_version"])


def choose(turn):
    encoding = turn.game.encoding
    if encoding.version != TRAINED_ON:
        raise RuntimeError(f"Trained on encoding {TRAINED_ON}, and this is {encoding.version}.")
    observation = encoding.observe(turn.view)
    (ratings,) = NETWORK.run(None, {"observations": observation[None]})
    legal = ratings[0, encoding.action_ids(turn.view, turn.moves)]
    # Always playing its favourite, it would repeat one mistake until the game stalled.
    luck = np.random.default_rng([int(turn.start.seed_hash[:16], 16), turn.id])
    return (legal + luck.gumbel(size=len(legal))).argmax()


run(choose)
