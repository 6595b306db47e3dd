"""Words that the tagger confuses: participles that are adjectives, and adjectives that are not."""

from stereometer.pipeline.filter.lexicon import wordset

# After "are", these describe a quality or a state, and name no act.
PARTICIPLES = wordset(
    """accepting affirming alarming alluring amazing amusing annoying appalling appealing astonishing
    astounding baffling bewildering boring calculating captivating caring challenging
    charming comforting compelling condescending confusing conniving controlling convincing
    cunning daring dashing dazzling degrading demanding demeaning depressing deserving disappointing
    discerning disgusting distracting disturbing domineering draining easygoing embarrassing
    empowering enchanting encouraging endearing engaging enraging enterprising entertaining
    exasperating exciting exhausting fascinating forgiving frightening frustrating giving
    hardworking heartwarming horrifying humiliating infuriating inspiring insulting interesting
    intimidating intriguing irritating lacking loving maddening misleading mystifying nauseating
    nurturing outgoing outstanding overbearing overwhelming patronizing patronising perplexing
    pleasing promising puzzling ravishing refreshing relaxing repelling revolting rewarding
    satisfying scheming shocking sickening striking stunning surprising terrifying threatening
    tiring touching troubling trusting understanding unsettling upsetting welcoming willing
    accomplished accustomed addicted advanced advantaged afraid amazed amused annoyed ashamed
    attached attracted balanced based bewildered biased blessed bored brainwashed broken burned burnt
    civilized civilised closed committed complicated composed conceited concerned conflicted
    confused corrupted crazed cultured cursed damaged dedicated delighted deluded demented depraved
    depressed deprived deranged determined devoted dignified disabled disadvantaged disappointed
    disciplined disconnected disenfranchised disgusted disillusioned disorganized distinguished
    disturbed divided doomed drained driven drunk educated embarrassed empowered enlightened
    entitled evolved excited exhausted experienced fascinated fed flawed focused frightened
    frustrated fucked gifted guarded horrified impoverished impressed inclined indoctrinated informed
    inhibited interested intimidated invested involved irritated isolated jaded limited loaded lost
    marginalized marginalised married messed misguided misinformed misunderstood motivated obsessed
    offended opinionated oppressed organized organised oriented outraged pampered perverted pissed
    pleased predisposed prejudiced preoccupied prepared privileged qualified refined relaxed
    repressed reserved retarded retired satisfied scared screwed seasoned sheltered shocked skilled
    sophisticated spoiled spoilt stressed stuck suited surprised talented terrified tired troubled
    twisted warped wicked worn worried woke goated"""
)
# Tagged as adjectives at times, but after "are" they are passives, modals or places.
NOT_ADJECTIVES = wordset(
    """allowed supposed expected required forced going gonna meant bound used paid treated seen
    viewed considered told taught raised born made given known held left taken called being having
    here there back out in on off up down over about around away gone done due like such other
    either first next last absent present"""
)
# Words that the tagger takes for nouns, verbs or adverbs after "are".
SLANG = wordset(
    """kind mean fine well right wrong cool cute sweet fun rude evil dumb fat lame weird gross sick
    mad nuts bananas bonkers cringe cringey sus lit dope mid chill badass kickass awesome fab rad
    toxic shit shitty crap crappy dank wack whack fire broke boss ace baller savage
    salty petty shady sketchy extra basic patient content cheap mature smart alright ok okay
    racist sexist ageist classist elitist misogynist misandrist bigoted liberal conservative
    human equal superior inferior expert professional moral fit tough warm cold alone better best
    worse worst enough pretty super great nice lazy fake fair upset welcome worth psycho cray
    backward backwards forward blunt shallow slow clean free open close light sound brave hot"""
)
# Nouns that need no article, so they cannot be told from adjectives by their place alone.
MASS_NOUNS = wordset(
    """trash scum garbage filth vermin cancer poison dirt rubbish property cattle prey trouble gold
    life love everything nothing something anything family power magic people folk part proof
    perfection royalty meat evidence hell heaven work art waste junk fodder livestock chattel"""
)
ADJECTIVE_ENDINGS = (
    *("ous", "ful", "less", "ive", "able", "ible", "ish", "ic", "al", "ant", "ent", "ile"),
    *("ate", "some", "y", "like", "proof"),
)
