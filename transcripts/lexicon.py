"""Word lists, mostly English, that help to tell a name from other words. All are in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> frozenset[str]:
    return frozenset(map(str.strip, text.split(",")))


PEERAGES = _words("lord lady baroness baron viscount viscountess earl countess duke duchess marquess")
# Titles that are nothing else, whatever their letter case. They are spelt as `fold` gives them.
HONORIFICS = _words(
    """mr mrs ms mx dr madam herr herrn frau kollege kollegin mme mlle monsieur madame sr sra srta senor
    senora senorita senhor senhora signor signora meneer mevrouw pani господин госпожа
    السيد السيده الدكتور الدكتوره دكتور الاستاذ الاستاذه استاذ الشيخ النائب"""
)
TITLES = PEERAGES | HONORIFICS
TITLES |= _words(
    """miss doctor prof professor sir dame rev reverend father cllr councillor councilmember councilman
    councilwoman senator sen congressman congresswoman representative rep governor gov mayor judge justice
    president vice secretary commissioner bishop archbishop captain colonel chairman chairwoman"""
)
# Titles and roles that are written onto a name in Chinese, Japanese, Korean and Thai.
GENDERED_AFFIXES = _words("先生 女士 小姐 太太 夫人 여사 นางสาว นาย นาง")
AFFIXES = GENDERED_AFFIXES | _words(
    """議員 议员 委員 委员 主席 代表 老師 老师 教授 博士 醫生 医生 律師 律师 主任 經理 经理 同學 同学 同志
    總 总 哥 姐 局長 局长 司長 司长 部長 部长 市長 市长 校長 校长 院長 院长 書記 书记 記者 记者 主持人
    議長 委員長 課長 社長 会長 大臣 知事 司会 さん くん 君 ちゃん 様 氏 คุณ
    씨 님 의원 위원 위원장 의장 선생 교수 박사 대표 장관 시장 사장 부장 과장 팀장 기자 사회자"""
)
PARTICLES = _words("of the and de del della der den di da do dos du la le van von y al el bin ibn ben ap ter")
DETERMINERS = _words("a an the my your our their its any some every no")

# A label that holds one of these is the start of a sentence.
SENTENCE_WORDS = _words(
    """i we you he she it they this that these those there here what why how who which when where is are was
    were be been am has have had does did not but or if because as to for in on at by with from about my
    our your their his her its me us them said says say asked wrote thing things point one two three"""
)

# Words that stand beside a name, even with a capital, without being part of it.
GRAMMAR = SENTENCE_WORDS | DETERMINERS
GRAMMAR |= _words(
    """s and or of so then now yes yeah yep ok okay oh ah um uh well right sure sorry please thanks thank hi
    hello hey bye dear welcome morning maybe perhaps actually also even only just like unlike both all after
    before since while though although unless until however whether do can could would should shall must
    might let ask tell see look listen go agreed great good nice glad today yesterday tomorrow him again too
    monday tuesday wednesday thursday friday saturday sunday hola gracias pero y si bonjour merci mais oui
    et hallo danke aber ja nein und ciao grazie ola obrigado obrigada bedankt спасибо привет да нет но и"""
)

# What stands before a colon in minutes and in speech, without being a speaker.
NOT_SPEAKERS = _phrases(
    """title, topic, subject, re, date, time, start, end, duration, location, venue, place,
    meeting, meeting title, agenda, present, attendees, attendance, participants, speakers, apologies, absent,
    minutes, transcript, source, recorded, exported, language, keywords, summary, note, notes, nb, ps, action,
    actions, action item, action items, action point, decision, resolved, motion, vote, result, results,
    outcome, next steps, next meeting, example, examples, for example, e.g., i.e., first, firstly, second,
    secondly, third, thirdly, fourth, finally, lastly, next, also, however, therefore, so, and, again, look,
    listen, remember, reminder, warning, important, update, edit, conclusion, in short, bottom line, pros,
    cons, reason, problem, solution, quote, translation, link, url, email, yes, no, ok, okay, well, plus,
    honestly, ayes, noes"""
)

# Labels that say what someone is, not who.
ROLES = _words(
    """speaker unknown unidentified person participant agent user assistant system moderator facilitator chair
    chairman chairwoman host guest interviewer interviewee respondent audience member members hon noble lords
    several some all everyone both man woman male female voice teacher student customer client patient
    narrator announcer question answer expert manager admin clerk staff team room iphone ipad minister prime
    deputy resident parent witness reporter caller operator mp msp phd jr sr"""
)

# What labels such as "Product design" are made of. None of these is a name.
JOBS = _words(
    """product project programme program design designer industrial interface marketing finance financial
    engineer engineering developer development research researcher analyst data science scientist software
    technical technology operations support service services human resources hr quality security policy
    communications business community director executive officer coordinator consultant adviser advisor
    specialist owner senior chief planning planner transport health housing education environment legal city
    county council district borough municipal public attorney general counsel treasurer chancellor convener
    presiding leader whip solicitor advocate auditor administrator secretary commissioner president
    councillor governor representative"""
)

CALENDAR = _words("march april may june august easter christmas monday friday sunday summer winter autumn")

# Names that are everyday words as well.
WORD_NAMES = CALENDAR | _words(
    """amber angel archer art ash baker ball banks barber bath battle bean bear beer bell berry best bill bird
    bishop black bliss bloom blue blunt bob bond book booth bottom brand bridge bridges bright brook brooks
    brown buck bud burden burns bush butcher butler can cannon carol carpenter case cash castle chance chapel
    charity chase cherry chip christian chuck church city clay cliff close coast cook cope court craft crane
    cross crystal dale dawn day deal dean dear do don dot down drew duck duty eagle early east english fair
    faith fall farmer field fields finch fish fisher flint flood flower ford forest foster fox frank free
    french friend frost gale gardener gates gene glass glen gold golden good goodwill grace grant graves gray
    green grey grove guy hale hall ham hand hands hardy harmony harper hay hazel he head heath heather hill
    hills holly home honey hood hope house hunt hunter iris ivy jack job joy just keen key king knight lake
    lamb lane large law laws lead light lily line little lock long love low lucky major mann mark marks marsh
    martial mason master max meadows mercy mike miles mill miller mills moon moor more moss much new north
    nurse old olive page park parks parish pat patience peace pearl pence penny pierce pike pool pope port
    porter post potter power powers price priest prince prior quick rain ray read reading red reed rice rich
    river rivers rob robin rock rose royal rush rugby sage sale salt sandy savage say sharp shepherd shore
    short silver singer skip sky slaughter small smart snow so son song south spring stark steel stern still
    stone storm story strange street strong sue sun sunny swift tan to tower town true valley van victor
    violet wade wait walker wall ward waters watt watts way weeks well wells west white wild will win wise
    wolf wood woods worth wright young"""
)
