"""Words that can introduce a clause, sorted by what they do to the writer's commitment to it."""

from stereometer.pipeline.filter.lexicon import inflected, plurals, wordset

# The clause is the view of the verb's subject: "I think" asserts it, "he thinks" reports it.
SAYING = inflected(
    """say think believe feel claim argue insist tell state suggest imply assert declare maintain
    guess reckon suspect swear bet figure consider conclude decide agree mention write post tweet
    comment explain announce report warn complain whine moan rant scream shout yell cry preach
    proclaim joke talk repeat spout convince persuade contend posit allege hold find add note quip
    point promise assure respond reply answer predict estimate fear worry trust stress assume
    presume insinuate lecture chant remark teach hear read expect text spew exclaim mutter
    inform mansplain"""
) | wordset("said thought felt told wrote written swore found held taught heard sayin thinkin")
# These take a hearer before their clause.
TELLING = inflected("tell teach remind convince assure warn promise inform") | {"told", "taught"}
# After these the view is someone else's, or a former one, even when the subject is "I".
SECOND_HAND = inflected("hear read expect") | wordset("heard told taught raised led used")
# The clause is taken for granted, even under a negation: "people don't realize that".
KNOWING = inflected(
    """know realize realise notice remember forget understand learn discover recognize recognise
    see remind appreciate face observe regret ignore admit accept acknowledge confess concede"""
) | wordset("knew known forgot forgotten understood learnt saw seen aware")
CONCEDING = inflected("admit accept acknowledge confess concede")
# The writer offers the subject as evidence for the clause: "studies show".
SHOWING = inflected("show prove mean demonstrate confirm reveal indicate seem appear turn") | (
    wordset("shown proven meant proof evidence")
)
DENYING = inflected("deny doubt disagree dispute refute reject debunk disprove") | wordset(
    "false untrue wrong doubtful unlikely impossible bullshit bs nonsense"
)
SUPPOSING = inflected("imagine suppose wish hope pretend ensure prefer demand") | wordset(
    "assuming provided providing possibility"
)
# "It is vital that women are safe" says what ought to be.
URGENT = wordset("important vital essential crucial imperative necessary critical possible")
ASKING = inflected("wonder ask question") | wordset("curious unsure dae")
# Nouns for a view, which is the writer's own only after "my".
VIEWS = plurals(
    """idea notion belief view opinion claim argument assumption theory impression feeling
    perception attitude assertion statement suggestion implication message premise conclusion
    position stance thought sentiment mindset mentality concept hypothesis viewpoint consensus
    comment remark complaint accusation insistence expectation presumption thesis logic version
    rumor rumour saying phrase quote joke meme mantra slogan ideology doctrine wisdom teaching"""
)
# Nouns for a view that the writer holds at a distance.
MYTHS = plurals(
    """myth stereotype lie misconception trope narrative cliche cliché prejudice fallacy propaganda
    generalization generalisation delusion illusion stigma bias fiction fantasy canard smear"""
)
# After evidence, these give a finding: "research suggests".
FINDING = inflected("find suggest conclude estimate") | {"found", "say", "says"}
EVIDENCE = plurals("study research science survey poll data statistic stat analysis experiment")
# Words after which a clause is simply the case: "the fact that", "it is sad that".
FACTS = wordset(
    """fact facts truth reality reason reasons secret surprise given now true obvious clear sure
    certain evident apparent undeniable glad sad funny ironic weird strange odd interesting amazing
    crazy shame pity good great nice happy sorry angry upset annoyed frustrated surprised love hate
    like sucks mind knowledge realization realisation reminder granted except considering problem
    thing sense way coincidence news cute fault advantage unfair annoying case experience"""
)
# Said of an utterance, these make it something that the writer rejects.
OBJECTIONS = wordset(
    """stop quit refuse dare tired sick enough wrong false untrue stupid ridiculous absurd silly
    unfair offensive sexist racist ageist bigoted ignorant nonsense bullshit outdated mistaken
    mistake wrongly falsely mistakenly unacceptable hard impossible erroneous disagree reject"""
)

CLAUSE_TAKERS = SAYING | KNOWING | SHOWING | DENYING | SUPPOSING | ASKING
GOVERNORS = CLAUSE_TAKERS | VIEWS | MYTHS
