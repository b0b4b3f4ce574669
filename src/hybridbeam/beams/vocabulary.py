"""The words and symbols of headers, each as the concepts that it stands for.

`As`, `A_steel` and `Steel area` all come to {steel, area}, and so name the same column. Spellings are in lower case,
without spaces or underscores, and with rho for ρ.
"""

import re
import unicodedata

Concepts = frozenset[str]

LAYERS = ("2", "3", "4")

# Each of our columns, and the sets of concepts that name it. The first set is what its symbols stand for.
MEANINGS = {
    "b_mm": "width, concrete width",
    "h_mm": "height, total depth, depth height, concrete height",
    "d_mm": "depth, effective depth",
    "ds_mm": "steel depth, effective steel depth",
    "df_mm": "frp depth, effective frp depth",
    "As_mm2": "steel area",
    "Af_mm2": "frp area",
    "As_bars": "steel bars, steel",
    "Af_bars": "frp bars, frp",
    "rho_s_pct": "steel ratio",
    "rho_f_pct": "frp ratio",
    "fy_MPa": "steel strength",
    "fc_MPa": "concrete strength",
    "fcu_MPa": "concrete cube strength",
    "Ef_GPa": "frp modulus, frp tensile modulus",
    "ffu_MPa": "frp strength, frp tensile strength, frp ultimate strength, frp ultimate tensile strength",
    "Es_GPa": "steel modulus",
    "As_comp_mm2": "top steel area, top area",
    "As_comp_bars": "top steel bars, top steel, top bars",
    "rho_comp_pct": "top steel ratio, top ratio",
    "d_comp_mm": "top depth, top steel depth",
    "fy_comp_MPa": "top steel strength, top strength",
    "Af_comp_mm2": "top frp area",
    "Af_comp_bars": "top frp bars, top frp",
    "top_type": "top type",
    "tf_mm": "frp thickness",
    "t_ply_mm": "frp ply thickness, ply thickness",
    "bf_mm": "frp width",
    "plies": "layers, frp layers, frp ply, count, count frp, count layers, count frp layers, count frp ply",
    "flange_b_mm": "flange width, effective width, effective flange width",
    "flange_h_mm": "flange thickness",
    "cover_mm": "cover, concrete cover",
    "stirrups": "stirrup, stirrup diameter",
    "shear_span_mm": "shear span",
    "span_mm": "span, effective span",
    "Mu_kNm": "moment, ultimate moment, moment strength, ultimate moment strength",
    "M_factored_kNm": "factored moment",
    "M_service_kNm": "service moment",
    "M_sustained_kNm": "sustained moment",
    "fibre": "frp type",
    "observed_mode": "mode, mode type",
}
for _n in LAYERS:
    MEANINGS |= {
        f"As{_n}_mm2": f"steel area {_n}",
        f"Af{_n}_mm2": f"frp area {_n}",
        f"As{_n}_bars": f"steel bars {_n}, steel {_n}",
        f"Af{_n}_bars": f"frp bars {_n}, frp {_n}",
        f"d{_n}_mm": f"depth {_n}, effective depth {_n}",
        f"ds{_n}_mm": f"steel depth {_n}",
        f"df{_n}_mm": f"frp depth {_n}",
        f"fy{_n}_MPa": f"steel strength {_n}",
        f"Ef{_n}_GPa": f"frp modulus {_n}",
        f"ffu{_n}_MPa": f"frp strength {_n}, frp tensile strength {_n}",
    }
_QUANTITY = {frozenset(each.split()): name for name, meanings in MEANINGS.items() for each in meanings.split(",")}

# Whole headers that name a study or a beam, the most telling first.
LABEL_NAMES = {
    "study": "study studyid studyname reference references ref refs source paper author authors programme program "
    "series",
    "specimen": "specimen specimenid specimenname specimenno beam beamid beamname beamno beammark id name designation",
}

# Concepts, and the spellings that stand for them. The first line holds words that add nothing.
_SPELLINGS = {
    "": "of the to in no number beam section sectional cross web tension bottom longitudinal long main layer row "
    "bonded nominal provided prov elastic elasticity young youngs clear per observed failure input",
    "area": "area a",
    "ratio": "ratio rho rhol percentage",
    "depth": "depth d",
    "height": "height h",
    "width": "width breadth b bw",
    "thickness": "thickness t",
    "strength": "strength f",
    "modulus": "modulus e",
    "bars": "bars bar rebar rebars reinforcement reinf reinforcing",
    "moment": "moment m mu mult flexural bending",
    "moment strength": "capacity",
    "span": "span l l0 ln spanlength",
    "shear span": "shearspana shearspanlength",
    "cover": "cover",
    "count": "n",
    "diameter": "diameter dia db ø φ",
    "type": "type material",
    "mode": "mode modes fm",
    "steel": "steel",
    "frp": "frp gfrp cfrp bfrp afrp fibre fiber sheet sheets laminate plate strip",
    "concrete": "concrete cylinder cyl",
    "concrete cube": "cube",
    "top": "top comp prime ' upper hanger",
    "compression": "compression compressive",
    "flange": "flange slab",
    "prestress": "prestress prestressed prestressing pretension pretensioned posttension posttensioned tendon tendons "
    "strand strands prestrain aps fpu fpe fpy fpi fse rhop",
    "plate": "nsm eb ebr frcm trm fabric textile",
    "plate area": "ap",
    "plate thickness": "tp",
    "stirrup": "stirrup stirrups link links",
    "effective": "effective eff",
    "total": "total overall tot",
    "tensile": "tensile",
    "ultimate": "ultimate rupture ult u",
    "test": "test tested exp experimental experiment measured",
    "layers": "layers",
    "frp layers": "plies",
    "ply": "ply",
    "shear": "shear",
    "factored": "factored",
    "service": "service",
    "sustained": "sustained",
    "1": "1 1st first",
    "2": "2 2nd second",
    "3": "3 3rd third",
    "4": "4 4th fourth",
    "steel area": "as ast asl asteel",
    "frp area": "af afrp agfrp acfrp abfrp",
    "top steel area": "asc a's astop asprime ascomp",
    "top area": "acomp",
    "top frp area": "a'f afc aftop afcomp",
    "effective depth": "deff h0",
    "steel depth": "ds dst dsteel",
    "frp depth": "df dfrp dgfrp dcfrp",
    "top depth": "dsc d's dprime dcomp dc",
    "steel ratio": "rhos rhost rhosl rhosteel ps",
    "frp ratio": "rhof rhofrp rhogfrp rhocfrp pf",
    "top steel ratio": "rhosc rho's",
    "steel strength": "fy fsy fys fyk fyl yield",
    "top steel strength": "f'y fyc fyprime fycomp",
    "concrete strength": "fc f'c fc' fcm fcyl fccyl fccylinder fc28 f'c28",
    "concrete cube strength": "fcu fcube fccube f'ccube fc'cube fckcube fcmcube",
    "steel modulus": "es esteel",
    "frp modulus": "ef efrp egfrp ecfrp",
    "frp strength": "ffu ffrp ffrpu fuf fgfrp fcfrp",
    "frp thickness": "tf tfrp",
    "frp ply thickness": "tply",
    "frp width": "bf bfrp wf wfrp",
    "count frp": "nf",
    "effective width": "beff be",
    "flange width": "bflange",
    "flange thickness": "hf hflange tflange",
    "moment test": "mexp mtest muexp mutest",
    "factored moment": "med",
    "service moment": "mser mserv",
    "sustained moment": "msus",
}
WORDS: dict[str, Concepts] = {
    spelling: frozenset(concepts.split()) for concepts, each in _SPELLINGS.items() for spelling in each.split()
}
WORDS |= {"afrp": WORDS["af"], "bfrp": WORDS["bf"]}  # alone, these are symbols and not fibres

# Symbols that mean other things too. Their unit and values must fit before they are taken for ours.
WEAK = {"a", "pf", "ps", "wf", "n", "nf", "l", "l0", "ln", "m", "dc", "d1", "be", "fm", "med", "layers"}

# Words that show a column to be about something else: loads, results, stirrups, adhesives or a code's limits.
_OTHER_SUBJECTS = """
    load loads loading force deflection displacement crack cracks cracking strain stress fs ff curvature ductility
    stiffness energy neutral predicted pred calculated calc theoretical analytical aci fe fem design understood
    balanced bal rhob rhofb rhosb rhobal min max minimum maximum req required limit utilisation equivalent eq eqv
    stirrup stirrups link links shear transverse av asv asw afv afw rhov rhosv rhosw rhofv rhow fyv fyw fyt spacing
    adhesive epoxy resin bond anchor anchorage wrap jacket bearing support aggregate density kg volume weight mass
    cost price age day days time temperature corrosion loss gross rhoeff afef ases ash astm aspect content kn kip kips
"""
OTHER_SUBJECTS = set(_OTHER_SUBJECTS.split())
OTHER_PARTS = frozenset({"top", "compression", "flange", "prestress", *LAYERS})  # than the first layers in tension

_LOOKALIKES = str.maketrans({"′": "'", "’": "'", "‘": "'", "`": "'", "´": "'", "ʹ": "'"})
_FOOTNOTE = re.compile(r"(?<![mn])[²³]|[¹⁰⁴-⁹*†‡]", re.IGNORECASE)  # but not the square of mm or in


def plain(text: str) -> str:
    """Without footnote marks, full-width characters or typographic primes, and with rho for ρ."""
    text = unicodedata.normalize("NFKC", _FOOTNOTE.sub(" ", text.translate(_LOOKALIKES)))
    return re.sub("[ρΡ]", "rho", text)


def squeeze(text: str) -> str:
    """Lower case, with nothing but letters, digits, primes and the signs % and ‰."""
    return re.sub(r"[^\w'%‰]|_", "", plain(text).lower())


def words_of(text: str) -> list[str]:
    """The longest known spellings that a text's pieces join into, and the pieces that are left over."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=young)'s", " ", plain(text)).lower().replace("young's", "young")
    pieces = [piece for run in re.findall(r"[^\W\d_]+|\d+|'", text)[:30] for piece in _compound(run)]
    known, words = WORDS.keys() | OTHER_SUBJECTS, []
    while pieces:
        length = next((n for n in range(min(len(pieces), 5), 1, -1) if "".join(pieces[:n]) in known), 1)
        words.append("".join(pieces[:length]))
        pieces = pieces[length:]
    return words


def _compound(run: str) -> list[str]:
    """Two words that are written as one, as in steelarea."""
    halves = ([run[:cut], run[cut:]] for cut in range(3, len(run) - 3) if run not in WORDS)
    return next((pair for pair in halves if pair[0] in WORDS and pair[1] in WORDS), [run])


def concepts_of(words: list[str]) -> Concepts:
    concepts = {concept for word in words for concept in WORDS.get(word, ())}
    if "compression" in concepts:  # a compressive strength is the concrete's, unless it is said to be the bars'
        of_concrete = "strength" in concepts and not concepts & {"steel", "frp", "bars"}
        concepts = concepts - {"compression"} | {"concrete" if of_concrete else "top"}
    if "flange" in concepts:  # where the f of bf and tf stands for the flange
        concepts -= {"frp", "top"}
        if concepts & {"depth", "height"}:
            concepts = concepts - {"depth", "height"} | {"thickness"}
    if "layer" in words and "thickness" in concepts:
        concepts.add("ply")
    return frozenset(concepts)


def quantity_of(concepts: Concepts) -> str | None:
    """The column that some concepts name. Those that seldom matter are left out until one does."""
    tensile = set() if "strength" in concepts else {"tensile"}
    for idle in set(), {"test", "1"} | tensile, {"total"}, {"bars"}:
        concepts -= idle
        if concepts in _QUANTITY:
            return _QUANTITY[concepts]
    return None
