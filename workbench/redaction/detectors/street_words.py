"""Words for a street. A plain one means little else; the others are ordinary words too."""

from workbench.redaction.detectors.cues import vocabulary

# 12 Alder Road
PLAIN_LAST = vocabulary(
    """street st road rd avenue ave boulevard blvd lane ln crescent terrace parkway pkwy ct turnpike expressway
    causeway freeway mews esplanade nagar marg chowk ganj"""
)
COMMON_LAST = vocabulary(
    """drive dr court place pl way close square sq circle cir highway hwy trail gardens grove row walk plaza alley
    loop pike parade quay hill broadway"""
)
_LANDMARKS = vocabulary(
    """approach arcade bank bay bazaar beach bend bluff branch brae bridge brook burg bypass camp canyon cape
    center centre chase circuit circus cliff club colony common concourse corner course cove creek cres crest croft
    cross crossing crossroad curve dale dam dell divide downs enclave end estate extension fall ferry field flat
    ford forest forge fork fort garden gate gateway glade glen grange green harbor harbour haven heights hollow
    inlet island isle junction key knoll lake land landing layout light link lock lodge mall manor meadow mill
    mission motorway mount mountain neck orchard oval overpass park pass passage path pine plain point port
    prairie promenade quadrant ramp ranch rapid reach rest retreat ridge rise river route run shoal shore skyway
    spring spur station stream summit tce throughway trace track tunnel underpass union vale valley viaduct view
    vihar village ville vista wall well wharf wood wynd yard"""
)
RARE_LAST = (_LANDMARKS | {f"{each}s" for each in _LANDMARKS | COMMON_LAST | PLAIN_LAST}) - COMMON_LAST

# Calle del Olmo 12, 12 rue des Tilleuls
PLAIN_FIRST = vocabulary(
    """rue chemin impasse allée quai ruelle calle avenida av avda paseo carrer callejón pasaje pasadizo glorieta rambla
    calzada carretera urbanización rua travessa praça rodovia estrada viela ladeira viale piazza piazzale vicolo
    contrada strada ul ulica aleja ул улица"""
)
COMMON_FIRST = vocabulary(
    """avenue boulevard bd blvd place route cours passage square plaza camino ronda cuesta cañada alameda acceso
    vial vía travesía c privada cerrada circuito andador prolongación via corso largo borgo canale rotonda salita
    lungomare beco r praia parque jardim vila quadra setor conjunto condomínio residencial loteamento fazenda
    chácara sítio morro campo lago lagoa vale vereda viaduto esplanada pátio recanto núcleo colônia colonia
    distrito favela trevo trecho incrocio stretto al plac pl osiedle os"""
)
# Abbreviations that count only with their dot.
DOTTED = vocabulary("c r al pl os")

# Erlenweg 12, Kölner Straße 12
PLAIN_ENDINGS = tuple(
    vocabulary(
        """straße strasse str weg gasse platz allee damm ufer straat laan gracht plein steeg dreef singel kade
        gatan vägen gränd stigen torget gade vej veien katu utca"""
    )
)
COMMON_ENDINGS = ("ring", "hof", "pad", "baan", "dijk", "markt", "pfad", "steig", "graben", "boulevard")

UNITS = vocabulary(
    """apt apartment suite ste unit flat floor room studio level building block piso puerta planta depto interior
    appartamento piano interno scala appartement bâtiment étage apto apartamento bloco sala wohnung bus lgh"""
)

# For `uncued_addresses`: words of further languages, which stand before or after the street's name.
ABROAD = vocabulary(
    """ulice náměstí nám třída nábřeží námestie nábrežie cesta trg ulici bulevar bulevardul aleea intrarea calea
    drumul soseaua șoseaua piața splaiul utca út útja tér köz körút rakpart sétány fasor tänav tn puiestee maantee
    iela gatvė prospektas gate gata vei veg vej allé plads plass väg caddesi cad cd sokak sokağı sok sk mahallesi mah
    bulvarı küçəsi prospekti jalan jl jln gang gg lorong đường phố ngõ hẻm carrera cra cr cl kr diagonal transversal
    jirón autopista bulevar pje straße strasse str улица ул проспект пр переулок пер бульвар булевар бул шоссе ш
    набережная наб алл вулиця вул провулок пров площа площадь οδός λεωφόρος λεωφ πλατεία
    شارع طريق خیابان کوچه רחוב שדרות"""
)
ENDINGS_ABROAD = tuple(
    vocabulary(
        """gata gaten vegen veien vei stræde vænget stien väg gatan tie kuja polku kaari stræti vegur braut
        utca strooss"""
    )
)
# What else stands in an address in lower case, beside a number.
PARTS = vocabulary(
    """no nr nº n° num bis ter casa of oficina local lote km dpto dto torre esq dcha izq ap bl sc et em sal th tv
    д дом кв к корп стр буд г с п ст"""
)
