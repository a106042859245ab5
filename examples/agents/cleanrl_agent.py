"""An agent from CleanRL's ppo.py. Copy this file beside that script and its saved weights.

tui-study evaluate cleanrl_agent.py:act
"""

from pathlib import Path
from types import SimpleNamespace

import torch
from gymnasium.spaces import Box, Discrete
from ppo import Agent

# Agent reads only these two of its environments' attributes.
spaces = SimpleNamespace(
    single_observation_space=Box(0, 255, (7 * 7 * 3,)), single_action_space=Discrete(7)
)
agent = Agent(spaces)
weights = Path(__file__).with_name("cleanrl_model.pt")
agent.load_state_dict(torch.load(weights, weights_only=True, map_location="cpu"))


@torch.no_grad()
def act(observation):
    # Do here what your wrappers did in training.
    inputs = torch.tensor(observation["image"], dtype=torch.float32).flatten()
    return agent.actor(inputs).softmax(-1)
