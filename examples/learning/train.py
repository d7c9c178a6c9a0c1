"""Teaches a small network to play as the bots in an export did, and saves it as ONNX.

python train.py decisions.npz bot/policy.onnx
"""

import argparse

import numpy as np
import onnx
import torch
from torch import nn

from ladder.sdk import get_game

EPOCHS, BATCH, WIDTH = 8, 256, 128
GAME = get_game("manhattan-project")
# From so few games, a network learns best if it is shown only what matters most.
OWN = ["score", "money", "yellowcake", "uranium", "plutonium", "spies", "hand_size", "tested"]
OWN += ["workers", "contractors", "unrecruited", "buildings"]
WHOLE = ["fighters", "bombers", "contractors_for_hire", "bomb_deck_size", "bribes"]
WHOLE += ["stage", "decision", "site", "workers_needed", "recruits"]


def inputs():
    """Where in an observation the plain inputs are, and weights that sum up the hand by fuel."""
    where = GAME.encoding.split(np.arange(GAME.encoding.size))
    plain = [where[name][0] for name in OWN] + [where[name] for name in WHOLE]
    weights = [
        [
            (bomb.fuel == fuel) * each
            for fuel in ("uranium", "plutonium")
            for each in (1, bomb.fuel_needed / 4)
        ]
        for bomb in GAME.components.bombs
    ]
    return np.concatenate(plain, axis=None), where["hand"], np.array(weights, "float32")


class Policy(nn.Module):
    """Rates every action. It takes observations as they come, so the bot need not prepare them."""

    def __init__(self, sample):
        super().__init__()
        for name, values in zip(("plain", "hand", "by_fuel"), inputs(), strict=True):
            self.register_buffer(name, torch.tensor(values))
        seen = self.features(sample)
        self.register_buffer("mean", seen.mean(0))
        self.register_buffer("spread", (seen.std(0) / 2).clamp(min=1))
        self.layers = nn.Sequential(
            nn.Linear(seen.shape[1], WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, GAME.encoding.action_count),
        )

    def features(self, observations):
        designs = observations.index_select(1, self.hand).float() @ self.by_fuel
        plain = observations.index_select(1, self.plain).float()
        return torch.cat([plain, designs, 2 * designs.clamp(max=1)], 1)

    def forward(self, observations):
        return self.layers((self.features(observations) - self.mean) / self.spread)


def train(data):
    observations, masks = torch.from_numpy(data["observations"]), torch.from_numpy(data["masks"])
    policy = Policy(observations)
    actions = torch.from_numpy(data["actions"]).long()
    # Whole games are held out, since a game's positions resemble each other.
    held_out = torch.from_numpy(data["replays"] % 20 == 19)
    studied = (~held_out).nonzero()[:, 0]

    def legal_ratings(rows):
        return policy(observations[rows]).masked_fill(~masks[rows], -1e9)

    optimiser = torch.optim.AdamW(policy.parameters(), weight_decay=0.1, fused=True)
    steps = EPOCHS * len(studied.split(BATCH))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=steps)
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
