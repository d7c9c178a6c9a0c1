"""Plays the legal move that its network rates highest. `train.py` makes the network."""

from pathlib import Path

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
    return ratings[0, encoding.action_ids(turn.view, turn.moves)].argmax()


run(choose)
