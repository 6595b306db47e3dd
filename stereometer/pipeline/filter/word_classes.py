"""The closed classes of English that several rules share, as a Word's `form` spells them."""

# The form of an emoji, a handle or a closing hashtag, which part clauses as a dash does.
PAUSE = "--"


def wordset(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> tuple[tuple[str, ...], ...]:
    """Comma-separated phrases, longest first."""
    return tuple(sorted((tuple(part.split()) for part in text.split(",")), key=len, reverse=True))


QUOTES = wordset("\" '")
BREAKS = frozenset({",", ";", ":", "(", ")", "...", ".", "!", "?", PAUSE})
COORDINATORS = wordset("and or nor /")
CONTRASTS = wordset("but yet however whereas although though while whilst")
SUBORDINATORS = wordset(
    "that because since if unless whether when whenever where wherever why how until once cause"
)
QUESTION_WORDS = wordset("why how what when where who which")
RELATIVES = wordset("who whom whose that which")
NEGATIONS = wordset("not n't never no nobody none nothing neither nor hardly without nowhere zero")
SUBJECT_PRONOUNS = wordset("i we you he she it they there")
OBJECT_PRONOUNS = wordset("me us you him her them it myself yourself everyone people anyone")
BE = wordset("am 'm is 's are was were be been being")
MODALS = wordset("can ca could will wo 'll would 'd shall should may might must")
AUXILIARIES = MODALS | wordset("am 'm is 's are was were do does did have 've has had")
PREPOSITIONS = wordset(
    """about above across against along among amongst around at behind below beside between beyond
    by concerning despite during for from in including inside into involving near of off on onto
    outside over per regarding than through throughout to toward towards under unlike upon versus
    via vs with within without"""
)
ARTICLES = wordset("a an the")
POSSESSIVES = wordset("my your his her our their its whose 's ur")
# Adverbs that do not end in -ly, with the swear words that are used as adverbs.
ADVERBS = wordset(
    """not n't never always often sometimes seldom ever still also too so very just quite rather
    pretty super more less most least much far way even now then already again almost indeed
    therefore thus hence however though perhaps maybe somewhat somehow otherwise overall forever
    kinda sorta hella mega ultra extra soo fucking damn damned goddamn freaking fricking frickin
    bloody darn lowkey highkey legit deadass def nowadays today anyway anyways nevertheless
    nonetheless meanwhile likewise instead oftentimes tbh imo imho ngl fr infact"""
)
# Words that end in -ly and are no adverbs.
ADJECTIVES_IN_LY = wordset(
    """lovely ugly silly friendly unfriendly lonely elderly smelly manly unmanly womanly girly
    motherly fatherly cowardly lively deadly costly holy unholy jolly likely unlikely orderly
    disorderly unruly surly burly curly wily sly bubbly cuddly wrinkly prickly sickly miserly
    homely lowly saintly godly ungodly heavenly ghastly beastly worldly scholarly gentlemanly
    neighborly neighbourly unsightly unseemly slovenly sprightly oily chilly gnarly wobbly"""
)
_OTHERS_IN_LY = wordset("family bully ally italy july apply rely reply imply supply fly rally")
# Words that people put before or after a clause with no punctuation.
INTERJECTIONS = wordset(
    """lol lmao lmfao rofl haha omg omfg wtf smh ffs af asf ugh wow aw aww oh ah eh hm hmm um yes
    yeah yea yep yup nah nope ok okay well hey yo man dude bro bruh sis girl boy mate god gosh jesus
    christ geez jeez lord damn fuck shit hell please sorry btw fyi psa til ysk cmv edit tldr dr
    reminder period periodt rn istg idc idk jfc plus ps nb ergo listen newsflash ew eww yay stg ong
    guys goodness moly yikes oof sheesh welp meh gah argh whew phew dang heck blimey"""
)
# Adverbials that neither narrow the subject nor are the predicate.
ASIDES = phrases(
    """in general, on average, as a whole, as a group, as a rule, as a class, on the whole,
    by and large, by nature, by default, by definition, by far, for the most part, in fact,
    of course, in particular, for example, for instance, on the other hand, in my opinion,
    in my experience, in my view, in reality, in turn, in truth, after all, at least, at best,
    at times, these days, this day and age, now a days, right now, as well, of all ages,
    of all kinds, of every age, of any age, around the world, all over the world, everywhere,
    themselves, alike, both, all, no doubt, without a doubt, in many ways, in some ways,
    more often than not, most of the time, to be honest, for sure, in comparison, by contrast,
    for real, be honest, be real, be fair, to be fair, gonna lie, ca n't lie, wo n't lie,
    to my surprise, no cap, real talk, no offense, no offence, deep down, good thing, i think,
    i believe, i feel, i swear, it seems, generally speaking, of today, at the end of the day,
    at this point, as usual, as always, once again, once more, too bad, holy shit, holy crap,
    holy cow, straight up, no joke, low key, high key, hands down, of late, so far, all in all,
    for what it 's worth"""
)


def is_adverb(form: str) -> bool:
    if form.endswith("ly"):
        return form not in ADJECTIVES_IN_LY and form not in _OTHERS_IN_LY
    return form in ADVERBS
