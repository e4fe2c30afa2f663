"""Polk and Oommen's tables: ours beside them, our distance from them, and a fit to them."""
