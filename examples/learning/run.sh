#!/bin/sh
# From nothing to a network on a ladder. It needs `ladder login`, and:
#   pip install onnxruntime torch onnx onnxscript
set -eux
cd "$(dirname "$0")"
game=manhattan-project

ladder play $game greedy random --games 200 --jobs 2 --seed 1 --replays replays
ladder replay export replays --bot greedy --to decisions.npz
python train.py decisions.npz bot/policy.onnx
ladder submit bot --name imitator --game $game
ladder play $game bot random --games 40 --jobs 2 --seed exam --sandbox
ladder play $game bot greedy --games 10 --jobs 2 --seed exam --sandbox
