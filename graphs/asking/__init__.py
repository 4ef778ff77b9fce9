"""Asking a model on behalf of a step: within its context, with its fallback, and once even if the run resumes."""
