"""A Stable-Baselines3 agent. Copy this file beside your model.

python sb3_agent.py 150000          # only if you have no model yet: trains sb3_model.zip
tui-study evaluate sb3_agent.py:act
"""

import sys
from functools import cache
from pathlib import Path

import gymnasium
import torch
from gymnasium.wrappers import FlattenObservation
from minigrid.wrappers import ImgObsWrapper
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

MODEL = Path(__file__).with_name("sb3_model.zip")


@cache
def policy():
    return PPO.load(MODEL, device="cpu").policy


@torch.no_grad()
def act(observation):
    # Do here what your wrappers did in training.
    inputs, _ = policy().obs_to_tensor(observation["image"].flatten())
    return policy().get_distribution(inputs).distribution.probs[0]


def make_env():
    return FlattenObservation(ImgObsWrapper(gymnasium.make("MiniGrid-DoorKey-5x5-v0")))


def train(frames):
    envs = make_vec_env(make_env, n_envs=16)
    model = PPO("MlpPolicy", envs, n_steps=128, batch_size=256, ent_coef=0.01, seed=1, device="cpu")
    model.learn(frames).save(MODEL)


if __name__ == "__main__":
    train(int(sys.argv[1]))
