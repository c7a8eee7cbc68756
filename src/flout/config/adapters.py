"""What an adapter's folder says of itself. Planning a run reads it, so this stays light."""

from pathlib import Path

from flout.storage.fingerprints import read_json

CONFIG, WEIGHTS, DESCRIPTION = "adapter_config.json", "adapter_model.safetensors", "flout.json"


def base_folder(adapter: Path, directory: Path) -> Path | None:
    """The folder of its base model, unless that is on the Hub. `directory` is the study's.

    peft records the path that the base had in training. If a project has moved since, the base is
    where the end of that path leads from the study's directory.
    """
    name = (read_json(adapter / CONFIG) or {}).get("base_model_name_or_path")
    if not name or not isinstance(name, str):
        return None
    path = Path(name)
    ends = range(1, len(path.parts)) if path.is_absolute() else ()
    places = [directory / path, *(directory.joinpath(*path.parts[start:]) for start in ends)]
    return next((one for one in places if (one / "config.json").is_file()), None)


def was_tiled(checkpoint: Path) -> bool | None:
    """For a checkpoint of flout's, whether it was trained on tiles.

    Earlier releases did not note that, and did not tile unless they were told to.
    """
    description = read_json(checkpoint / DESCRIPTION)
    return None if description is None else bool(description.get("tiling"))
