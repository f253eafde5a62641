"""MoREE: diverse sentences on how two concepts relate."""
