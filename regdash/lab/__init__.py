"""The outlier lab: scenes, lessons and experiments. Every score comes from `regdash.metrics`."""
