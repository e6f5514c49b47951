"""What people call the common objects of B3/S23."""

from types import MappingProxyType

from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import Rule

HELD_BY_EDGE = "zz_EDGE"  # the code of whatever repeats only because of an edge

NAMES = MappingProxyType(
    {
        "xs4_33": "block",
        "xs4_252": "tub",
        "xs5_253": "boat",
        "xs6_696": "beehive",
        "xs6_356": "ship",
        "xs6_25a4": "barge",
        "xs6_39c": "aircraft carrier",
        "xs6_bd": "snake",
        "xs7_2596": "loaf",
        "xs7_25ac": "long boat",
        "xs7_178c": "eater 1",
        "xs7_3lo": "long snake",
        "xs8_6996": "pond",
        "xs8_69ic": "mango",
        "xs8_35ac": "long ship",
        "xs8_25ak8": "long barge",
        "xs8_3pm": "shillelagh",
        "xs8_178k8": "tub with tail",
        "xs8_312ko": "canoe",
        "xs8_32qk": "hook with tail",
        "xs8_31248c": "very long snake",
        "xs9_31ego": "integral sign",
        "xs9_4aar": "hat",
        "xs9_178ko": "trans-boat with tail",
        "xs9_178kc": "cis-boat with tail",
        "xs9_25ako": "very long boat",
        "xs10_g8o652z01": "boat-tie",
        "xs10_35ako": "very long ship",
        "xs10_69ar": "loop",
        "xs10_32qr": "block on table",
        "xs10_178kk8": "beehive with tail",
        "xs11_g8o652z11": "boat tie ship",
        "xs11_g0s453z11": "elevener",
        "xs12_g8o653z11": "ship-tie",
        "xs12_raar": "table on table",
        "xs14_g88m952z121": "half-bakery",
        "xs14_69bqic": "paperclip",
        "xs14_g88b96z123": "big S",
        "xs14_69bo8a6": "fourteener",
        "xs14_6970796": "cis-mirrored bun",
        "xs14_39e0e93": "bookends",
        "xs16_g88m996z1221": "bipond",
        "xs16_69egmiczx1": "scorpion",
        "xs17_2ege1ege2": "twin hat",
        "xs18_rhe0ehr": "dead spark coil",
        "xs19_4aar0rbzx121": "eater 2",
        "xs34_0g89fgj3z8llljge3zx1": "Snark catalyst",
        "xp2_7": "blinker",
        "xp2_7e": "toad",
        "xp2_318c": "beacon",
        "xp2_2a54": "clock",
        "xp2_rhewehr": "spark coil",
        "xp2_31ago": "bipole",
        "xp2_0g0k053z32": "quadpole",
        "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
        "xp3_4hh186z07": "caterer",
        "xp4_37bkic": "mold",
        "xp5_3pmwmp3zx11": "fumarole",
        "xp5_idiidiz01w1": "octagon 2",
        "xp6_ccb7w66z066": "unix",
        "xp8_4b23021eaz57840c4d2": "Kok's galaxy",
        "xp8_gk2gb3z11": "figure eight",
        "xp14_j9d0d9j": "tumbler",
        "xp15_4r4z4r4": "pentadecathlon",
        "xp30_w33z8kqrqk8zzzw33": "queen bee shuttle",
        "xp30_oox8k2s3zy3103y531e8": "buckaroo",
        "xp46_033y133zzzckgsxsgkczz0cc": "twin bees shuttle",
        "xq4_153": "glider",
        "xq4_6frc": "lightweight spaceship",
        "xq4_27dee6": "middleweight spaceship",
        "xq4_27deee6": "heavyweight spaceship",
        "xq7_3nw17862z6952": "loafer",
        "xq7_7dfxg88gxfd7zw123u2222u321": "weekender",
        "xq10_o5995ozes88sezw33": "copperhead",
    }
)


def name_of(apgcode: str | None, rule: Rule) -> str | None:
    if apgcode == HELD_BY_EDGE:
        return "held together by the edge"
    return NAMES.get(apgcode or "") if rule == LIFE else None
