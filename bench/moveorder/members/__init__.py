"""Specs, parameters, the registry and plug-ins: how a name becomes an engine."""
