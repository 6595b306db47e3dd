"""Words that the tagger confuses: participles that are adjectives, and adjectives that are not."""

from stereometer.pipeline.filter.word_classes import wordset

# These stay adjectives before "by": "are annoyed by" names a feeling, "are oppressed by" an act.
FEELINGS = wordset(
    """amazed amused annoyed aroused attracted baffled bewildered bored confused disappointed
    disgusted embarrassed excited exhausted fascinated frightened frustrated horrified impressed
    intimidated irritated offended outraged overwhelmed pleased repulsed scared shocked stressed
    surprised triggered terrified threatened troubled worried"""
)
# After "are", these describe a quality or a state, and name no act.
PARTICIPLES = FEELINGS | wordset(
    """accepting accomplished accustomed addicted advanced advantaged affirming afraid alarming
    alluring amazing amusing annoying appalling appealing appreciated ashamed astonishing
    astounding attached baffling balanced based beloved bewildering biased bigoted blessed
    blinded boring brainwashed broken burned burnt calculating captivating caring challenging
    charming civilised civilized closed coddled comforting committed compelling complicated
    composed conceited concerned condescending conflicted confusing conniving controlling
    convincing corrupted crazed cultured cunning cursed damaged daring dashing daunting dazzling
    deceiving dedicated degrading delighted deluded demanding demeaning demented depraved
    depressed depressing deprived deranged deserving determined devoted dignified disabled
    disadvantaged disappointing discerning disciplined disconnected discouraging disenfranchised
    disgusting disillusioned disinterested disorganized distinguished distracted distracting
    disturbed disturbing divided dominating domineering doomed drained draining driven drunk
    easygoing educated embarrassing empowered empowering enchanting encouraging endearing engaged
    engaging enlightened enraging enterprising entertaining entitled established evolved
    exasperating exciting exhausting experienced fascinating fed flawed focused forgiving
    frightening frustrating fucked gifted giving goated grounded guarded hardworking heartwarming
    horrifying humiliating impoverished inclined indoctrinated infatuated informed infuriating
    inhibited inspired inspiring insulting interested interesting intimidating intriguing
    invested involved irritating isolated jaded lacking limited loaded lost loving maddening
    marginalised marginalized married messed misguided misinformed misleading misunderstood
    motivated mystifying nauseating neglected nurturing obsessed opinionated oppressed organised
    organized oriented outgoing outstanding overbearing overwhelming pampered patronising
    patronizing perplexing perverted pissed pleasing predisposed prejudiced preoccupied prepared
    privileged promising puzzling qualified ravishing refined refreshing relaxed relaxing
    repelling repressed reserved respected retarded retired revolting rewarding satisfied
    satisfying scheming screwed seasoned settled sheltered shocking sickening skilled
    sophisticated sparkling spoiled spoilt starved stuck stunning suited surprising
    talented terrifying threatening tired tiring touching trapped troubling trusting twisted
    understanding unionized unsettling upsetting warped welcoming wicked willing woke worn
    adored agitated alienated appalled bloated bothered burdened cherished
    closeted clued compromised contented crooked deflated defeated dejected
    demoralized demoralised desensitized detached devastated disaffected
    disenchanted disengaged disgruntled disheartened disorganised disoriented dissatisfied
    distressed emasculated embittered energized enraged entrenched equipped fatigued fixated
    flustered frazzled fulfilled glued hated hooked impaired indebted infuriated
    intoxicated learned loved miffed muddled outdated outnumbered perplexed petrified poised
    polished principled puzzled rattled refreshed renowned resigned restrained ripped rooted
    rushed scarred shattered slammed smitten spirited stunned stunted swamped thrilled tormented
    traumatised traumatized treasured vested wasted withdrawn wounded
    absorbing adoring aggravating agonizing bewitching damning
    deafening demoralizing disarming disconcerting disheartening doting enlightening
    enticing enthralling exacting exhilarating fetching forthcoming grasping grating
    menacing mesmerizing obliging overpowering persevering reassuring
    riveting smothering stifling suffocating tempting uplifting"""
)
# Tagged as adjectives at times, but after "are" they are passives, modals or places.
NOT_ADJECTIVES = wordset(
    """allowed supposed expected required forced going gonna meant bound used paid treated seen
    viewed considered told taught raised born made given known held left taken called being having
    here there back out in on off up down over about around away gone done due like such other
    either first next last hardwired hard-wired wired programmed preprogrammed conditioned
    designed home online offline getting becoming"""
)
# Words that the tagger takes for nouns, verbs or adverbs after "are".
SLANG = wordset(
    """kind mean fine well right wrong cool cute sweet fun rude evil dumb fat lame weird gross sick
    mad nuts bananas bonkers cringe cringey sus lit dope mid chill badass kickass awesome fab rad
    toxic shit shitty crap crappy dank wack whack fire broke boss ace baller savage
    salty petty shady sketchy extra basic patient content cheap mature smart alright ok okay
    racist sexist ageist classist elitist misogynist misandrist bigoted liberal conservative
    human equal superior inferior expert professional moral fit tough warm cold alone better best
    worse worst enough pretty super great nice lazy fake fair upset welcome worth psycho cray legit
    backward backwards forward blunt shallow slow clean free open close light sound brave hot
    darling delulu cooked peak iconic elite goofy bougie boujee thicc swole feral"""
)
# Nouns that need no article, so they cannot be told from adjectives by their place alone.
MASS_NOUNS = wordset(
    """trash scum garbage filth vermin cancer poison dirt rubbish property cattle prey trouble gold
    life love everything nothing something anything family power magic people folk part proof
    perfection royalty meat evidence hell heaven work art waste junk fodder livestock chattel"""
)
# These make an adjective of the noun before them, which people often write without a hyphen.
COMPOUND_HEADS = wordset(
    """oriented orientated driven minded focused centered centred absorbed obsessed deprived starved
    ridden stricken averse savvy hungry crazy conscious aware deaf blind proof prone friendly
    dependent resistant literate illiterate smart righteous sufficient reliant loving hating"""
)
ADJECTIVE_ENDINGS = (
    *("ous", "ful", "less", "ive", "able", "ible", "ish", "ic", "al", "ant", "ent", "ile"),
    *("ate", "some", "y", "like", "proof"),
)
