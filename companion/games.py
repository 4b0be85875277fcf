from types import SimpleNamespace as S
from companion.rules.love_letter.rules import LoveLetter
from companion.rules.happy_families.rules import HappyFamilies
def game_named(n): return S(rules={"love-letter":LoveLetter(),"happy-families":HappyFamilies()}[n])
