"""Writes the samples that SciPy, Pillow and the bzip2 library make.

Run it from here. It needs NumPy, SciPy and Pillow.
"""

import bz2
from pathlib import Path

import numpy as np
import scipy.sparse
from PIL import ExifTags, Image

MATRIX = np.array([[5, 0, 0, 0], [0, 0, 1.5, 0], [0, -1, 0, 2]])
FLOWERS = b"length,width,class\n5.1,3.5,setosa\n4.9,-3,setosa\n6.4,0.25,versicolor\n7,3.2,versicolor\n"


def write_sparse() -> None:
    for layout in ["csr", "csc", "dia"]:
        scipy.sparse.save_npz(f"{layout}.npz", scipy.sparse.csr_matrix(MATRIX).asformat(layout))
    # The first cell comes twice, as 2 and 3.
    entries = ([2, 1.5, -1, 2, 3], ([0, 1, 2, 2, 0], [0, 2, 1, 3, 0]))
    scipy.sparse.save_npz("coo.npz", scipy.sparse.coo_array(entries, shape=MATRIX.shape))


def write_sideways_photo() -> None:
    """It is stored as black on the left and white on the right, to be turned clockwise."""
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.array([[0, 255]], dtype="uint8")).save("sideways.jpg", exif=tags, quality=100)


if __name__ == "__main__":
    write_sparse()
    write_sideways_photo()
    Path("flowers.csv.bz2").write_bytes(bz2.compress(FLOWERS))
