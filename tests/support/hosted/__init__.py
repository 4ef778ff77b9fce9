"""Strict stand-ins for hosted providers, written from their documentation and their SDKs.

Each streams in its provider's form, refuses what that provider refuses and in its words, and checks every body against
the SDK's own type. The model behind them thinks, calls each tool on offer once in a turn, and tells the last result.
"""
