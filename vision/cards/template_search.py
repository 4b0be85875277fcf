"""Tries every card at every place under a known one, for strips too plain or too repetitive to have features."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards.naming import HEIGHT, LEAST_SHOWING, WIDTH, Namer, Sighting, inside, tones_of
from vision.geometry import Array, Picture, Quad, mapping, placed, project, rectangle, straighten, turned

_WIDTH, _HEIGHT = WIDTH // 2, HEIGHT // 2
_ACROSS, _DOWN = 80, 100
"""The neighbourhood that is searched, in the pixels of a small card in its middle."""
_TURNS = np.linspace(-0.36, 0.36, 9)
_PROMISING = 0.55


def _fine_print(tones: Array, shows: Array) -> Array:
    """Only the nearest surroundings are taken off, so that a strip looks the same here as on its whole card."""
    weight = cv2.GaussianBlur(shows, (0, 0), 2.5, borderType=cv2.BORDER_CONSTANT) + 1e-6
    around = [cv2.GaussianBlur(tone * shows, (0, 0), 2.5, borderType=cv2.BORDER_CONSTANT) / weight for tone in tones]
    return np.asarray((tones - around) * shows)


def _spectrum(pictures: Array) -> Array:
    return np.fft.rfft2(pictures, (_DOWN, _ACROSS))


def _at_every_place(product: Array) -> Array:
    """A correlation from its spectrum, for the places where the whole card is within the neighbourhood."""
    rows = np.fft.ifft(product, axis=-2)[..., : _DOWN - _HEIGHT + 1, :]
    return np.fft.irfft(rows, _ACROSS)[..., : _ACROSS - _WIDTH + 1]


class TemplateSearch:
    def __init__(self, namer: Namer) -> None:
        self._namer = namer
        self._prints = self._energies = np.zeros(0)

    def _prepare(self) -> None:
        if len(self._prints) != 2 * len(self._namer.cards):
            shows = inside(_WIDTH, _HEIGHT, 1)
            upright = np.array([_fine_print(tones, shows) for tones in self._namer.tiny_tones])
            both_ways = np.concatenate([upright, upright[..., ::-1, ::-1]])
            self._prints, self._energies = _spectrum(both_ways).conj(), _spectrum((both_ways**2).sum(axis=1)).conj()

    def propose(self, picture: Picture, covers: Sequence[Quad]) -> list[Sighting]:
        """Likely cards that peep out from under the last of `covers`. Best first."""
        self._prepare()
        window, area, found = _spectrum(np.ones((_HEIGHT, _WIDTH), np.float32)).conj(), _WIDTH * _HEIGHT, []
        for turn in _TURNS:
            to_picture = mapping(placed((_ACROSS / 2, _DOWN / 2), _WIDTH, _HEIGHT, turn), covers[-1])
            tones = tones_of(straighten(picture, project(to_picture, rectangle(_ACROSS, _DOWN)), _ACROSS, _DOWN))
            from_picture, shows = np.linalg.inv(to_picture), np.ones((_DOWN, _ACROSS), np.float32)
            for cover in covers:
                cv2.fillConvexPoly(shows, np.round(project(from_picture, cover) - 0.5).astype(np.int32), 0)
            shows = np.asarray(cv2.erode(shows, np.ones((2, 2))), np.float32)
            seen, showing = _fine_print(tones, shows), _spectrum(shows)
            agreement = _at_every_place(np.einsum("cyx,ncyx->nyx", _spectrum(seen), self._prints))
            energy = _at_every_place(showing * self._energies) * _at_every_place(_spectrum((seen**2).sum(0)) * window)
            share = _at_every_place(showing * window) / area
            # A sliver matches by chance, so a wider strip is preferred.
            likeness = agreement / np.sqrt(np.maximum(energy, 0) + 1e-3) * (share > 1.3 * LEAST_SHOWING)
            merit = likeness * np.clip(share / 0.3, 0, 1) ** 0.2
            template, y, x = (int(index) for index in np.unravel_index(merit.argmax(), merit.shape))
            upside_down, known = divmod(template, len(self._namer.cards))
            quad = turned(project(to_picture, rectangle(_WIDTH, _HEIGHT) + (x, y)), 2 * upside_down)
            found.append(Sighting(self._namer.cards[known], quad, float(merit[template, y, x]), known))
        return sorted((one for one in found if one.likeness > _PROMISING), key=lambda one: -one.likeness)[:3]
