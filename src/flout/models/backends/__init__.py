"""One module per `backend`. Each provides the functions of `flout.models.types.BackendModule`."""
