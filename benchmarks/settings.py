"""The product's settings, with one more route."""

from casino.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.urls"
