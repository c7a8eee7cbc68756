"""flout with `vision_quantization: int8`."""

from functools import partial

from contenders.ours import Ours, load
from contenders.worker import serve

if __name__ == "__main__":
    serve(partial(load, vision_quantization="int8"), after=Ours.forget)
