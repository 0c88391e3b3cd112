"""Every module of the engine."""

import importlib
import pkgutil

import cardproof_engine


def import_engine():
    for module in pkgutil.walk_packages(cardproof_engine.__path__, "cardproof_engine."):
        importlib.import_module(module.name)
