from tests.support.hooks import store

__all__ = ["store"]
