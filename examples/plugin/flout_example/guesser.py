"""A baseline that goes by a question's first words, and by the image's mean colour."""

import math

from PIL import Image, ImageColor, ImageStat

COLORS = "black white gray red green blue yellow orange brown".split()


def answer(prompt: str, image: Image.Image | None) -> str:
    if prompt.startswith("How many"):
        return "2"
    if prompt.startswith("What color") and image:
        mean = ImageStat.Stat(image).mean
        return min(COLORS, key=lambda name: math.dist(ImageColor.getrgb(name), mean))
    return "yes"
