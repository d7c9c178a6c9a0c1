"""Teaches a small network to choose as the bots in an export did, and saves it as ONNX.

python train.py decisions.npz bot/policy.onnx
"""

import argparse

import numpy as np
import onnx
import torch
from torch import nn

EPOCHS, BATCH, WIDTH = 6, 256, 256


class Policy(nn.Module):
    """Rates every action. It takes observations as they come, so the bot need not scale them."""

    def __init__(self, observations, action_count):
        super().__init__()
        # Numbers that never vary, such as those of empty seats, would only cost time.
        varies = np.flatnonzero(observations.min(0) != observations.max(0))
        sample = observations[:: 1 + len(observations) // 10_000, varies]
        self.register_buffer("varies", torch.tensor(varies))
        self.register_buffer("mean", torch.tensor(sample.mean(0)).float())
        self.register_buffer("spread", torch.tensor(sample.std(0).clip(1)).float())
        self.layers = nn.Sequential(
            nn.Linear(len(varies), WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, action_count),
        )

    def forward(self, observations):
        return self.layers((observations.index_select(1, self.varies) - self.mean) / self.spread)


def train(data):
    observations, masks = data["observations"], data["masks"]
    policy = Policy(observations, masks.shape[1])
    observations, masks = torch.from_numpy(observations), torch.from_numpy(masks)
    actions = torch.from_numpy(data["actions"]).long()
    # Whole games are held out, since a game's positions resemble each other.
    held_out = torch.from_numpy(data["replays"] % 20 == 19)
    studied = (~held_out).nonzero()[:, 0]

    def legal_ratings(rows):
        return policy(observations[rows].float()).masked_fill(~masks[rows], -1e9)

    optimiser = torch.optim.AdamW(policy.parameters(), weight_decay=0.1, fused=True)
    steps = EPOCHS * len(studied.split(BATCH))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    for epoch in range(1, EPOCHS + 1):
        for rows in studied[torch.randperm(len(studied))].split(BATCH):
            optimiser.zero_grad()
            nn.functional.cross_entropy(legal_ratings(rows), actions[rows]).backward()
            optimiser.step()
            schedule.step()
        if held_out.any():
            with torch.no_grad():
                agrees = (legal_ratings(held_out).argmax(1) == actions[held_out]).float().mean()
            print(f"Epoch {epoch}: it makes {agrees:.1%} of the moves of games that it never saw.")
    return policy.eval()


def save(policy, data, path):
    example = torch.zeros(1, len(data["high"]))
    names = {"input_names": ["observations"], "output_names": ["ratings"]}
    torch.onnx.export(policy, (example,), path, **names, external_data=False, verbose=False)
    model = onnx.load(path)
    model.metadata_props.add(key="encoding_version", value=str(data["encoding_version"]))
    onnx.save(model, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decisions", help="an .npz from `ladder replay export`")
    parser.add_argument("network", help="the .onnx to write")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    # A network this small gains little from a second thread.
    torch.set_num_threads(1)
    data = np.load(arguments.decisions)
    save(train(data), data, arguments.network)
