"""Words that can introduce a clause, sorted by what they do to the writer's commitment to it."""

from stereometer.pipeline.filter.lexicon import inflected, plurals, wordset

# The clause is the view of the verb's subject: "I think" asserts it, "he thinks" reports it.
SAYING = inflected(
    """say think believe feel claim argue insist tell state suggest imply assert declare maintain
    guess reckon suspect swear bet figure consider conclude decide agree mention write post tweet
    comment explain announce report warn complain whine moan rant scream shout yell cry preach
    proclaim joke talk repeat spout convince persuade contend posit allege hold find add note
    point promise assure respond reply answer ask predict estimate fear worry trust stress"""
) | wordset("said thought felt told wrote written swore found held sayin thinkin")
# The clause came from someone else, even when the subject is "I".
HEARING = inflected("hear read teach assume presume expect") | wordset("heard taught")
# The clause is taken for granted, whoever the subject is and even under a negation.
KNOWING = inflected(
    """know realize realise notice remember forget admit understand learn discover recognize
    recognise acknowledge accept see remind confess concede appreciate face observe regret ignore"""
) | wordset("knew known forgot forgotten understood learnt saw seen aware")
# The clause follows from the subject, which may be a source: "studies show".
SHOWING = inflected("show prove mean demonstrate confirm reveal indicate seem appear turn") | (
    wordset("shown proven meant proof evidence sign")
)
DENYING = inflected("deny doubt disagree dispute refute reject debunk disprove") | wordset(
    "false untrue wrong doubtful unlikely bullshit bs nonsense"
)
SUPPOSING = inflected("imagine suppose wish hope pretend ensure want prefer demand") | wordset(
    "assuming provided providing"
)
ASKING = inflected("wonder ask question") | wordset("curious unsure dae")
# Nouns for a view, which is the writer's own only after "my".
VIEWS = plurals(
    """idea notion belief view opinion claim argument assumption theory impression feeling
    perception attitude assertion statement suggestion implication message premise conclusion
    position stance thought sentiment mindset mentality concept hypothesis viewpoint consensus
    comment remark complaint accusation insistence expectation presumption thesis logic line story
    rumor rumour saying phrase quote joke meme mantra slogan ideology doctrine wisdom image"""
)
# Nouns for a view that the writer holds at a distance.
MYTHS = plurals(
    """myth stereotype lie misconception trope narrative cliche cliché prejudice fallacy propaganda
    generalization generalisation delusion illusion stigma bias fiction fantasy canard smear"""
)
SOURCES = plurals(
    """study research researcher scientist science survey poll report data statistic stat article
    paper expert book analysis experiment test psychologist figure number result finding media"""
)
# Words after which a clause is simply the case: "the fact that", "it is sad that".
FACTS = wordset(
    """fact facts truth reality reason reasons secret surprise wonder given now true obvious clear
    sure certain evident apparent undeniable glad sad funny ironic weird strange odd interesting
    amazing crazy shame pity good great nice happy sorry angry upset annoyed frustrated surprised
    love hate like sucks mind knowledge realization realisation reminder convinced granted except
    considering problem thing point sense coincidence news cute"""
)
# Said of an utterance, these make it something that the writer rejects.
OBJECTIONS = wordset(
    """stop quit refuse dare tired sick enough wrong false untrue stupid ridiculous absurd silly
    unfair offensive sexist racist ageist bigoted ignorant nonsense bullshit outdated mistaken
    mistake wrongly falsely mistakenly unacceptable"""
)

CLAUSE_TAKERS = SAYING | HEARING | KNOWING | SHOWING | DENYING | SUPPOSING | ASKING
