"""What columns are usually called. For each field, the first name that a record has is used."""

from collections.abc import Mapping

# These give ids and times that studies hold, so a name is only ever added to _ADDED.
_FIRST = {
    "id": "id_str id comment_id tweet_id status_id message_id post_id uri",
    "created_at": "created_at created_utc timestamp_utc unix_timestamp created timestamp datetime "
    "date created_time creation_time creation_date date_created post_created_date published_at "
    "publish_date published posted_at post_date tweet_time local_time time",
    "text": "text body raw_content content tweet_text post_text selftext message tweet post "
    "comment sentence",
    "author": "author_id user_id user_id_str author user_did user user_screen_name screen_name "
    "username author_name handle account",
    "lang": "lang language language_guess",
    "repost": "repost is_repost is_retweet",
    "repost_of": "referenced_tweets.retweeted.id retweeted_id retweeted_status.id "
    "retweeted_status.id_str retweet_id repost_by_user_did crosspost_parent",
    "full_text": "note_tweet.text extended_tweet.full_text full_text",
    "title": "title",
    "clock": "time",
    "edited_at": "edited_at",
    "truncated": "truncated",
    "community": "community attributes.community subreddit meta.subreddit",
    "thread": "thread attributes.thread thread_id link_id conversation_id",
    "zone": "",
    # A word such as "true" or "retweet" marks a repost, but a number is a count.
    "kind": "",
    # Anything at all marks a repost.
    "shared": "",
}
_ADDED = {
    "created_at": "date_unixtime created_at_utc datetime_utc date_utc utc_time unixtime epoch "
    "created_unix timestamp_ms create_time recorded_date created_date created_on date_posted "
    "posted_date posted_on posted publication_date published_date date_published pub_date "
    "tweet_created_at tweet_created tweet_date comment_date review_date submitted_at sent_at",
    "text": "comment_text comment_body review_text text_original text_display message_text "
    "post_content utterance",
    "author": "speaker_id speaker from_id sender_id sender account_id account_username "
    "author_channel_id author_display_name author_handle author_username user_handle owner_id "
    "owner_username facebook_id page_name participant_id participant respondent_id respondent "
    "worker_id prolific_pid response_id reviewer_id reviewer commenter poster posted_by "
    "redditor",
    "repost": "is_reblog is_forward is_forwarded is_reshare is_retruth is_rt",
    "title": "headline post_title review_title submission_title",
    "clock": "clock time_of_day local_time created_time post_time tweet_time time_utc utc_time "
    "time_gmt gmt_time hour",
    "community": "group_name",
    "thread": "root",
    "zone": "timezone tz utc_offset tz_offset timezone_offset zone",
    "kind": "retweet rt forwarded tweet_type post_type sourcetweet_type reference_type",
    "shared": "forwarded_from fwd_from reblog reblog.id retweeted_tweet retweeted_status "
    "retweet_status_id retweet_tweetid",
}
# Such as `date_gmt` and `unix_time`, which often stand beside a local time.
_EXACT_TIMES = [
    name
    for mark in ("utc", "gmt", "unix", "unixtime", "epoch")
    for stem in ("date", "datetime", "timestamp", "created", "posted", "published", "time")
    for name in (f"{stem}_{mark}", f"{mark}_{stem}")
] + ["unix", "created_ts", "post_date_gmt", "comment_date_gmt", "unix_review_time"]
Names = Mapping[str, list[str]]

FIRST_NAMES: Names = {field: names.split() for field, names in _FIRST.items()}
NAMES = {field: f"{names} {_ADDED.get(field, '')}".split() for field, names in _FIRST.items()}
# `time` is a date's clock more often than a date, and CrowdTangle's date has no zone beside it.
NAMES["created_at"].remove("time")
NAMES["created_at"] += [name for name in _EXACT_TIMES if name not in NAMES["created_at"]] + ["time"]
NAMES["created_at"].insert(NAMES["created_at"].index("post_created_date"), "post_created")

# A date in three columns, and its minute.
DATE_PARTS = ["year", "month", "day"]
HALF_OF_DAY = ["am_pm", "meridiem"]
# Its older tables have only the later of these.
CROWDTANGLE = ["post_created", "followers_at_posting", "likes_at_posting", "members_at_posting"]
# Columns that are read only beside certain others, or that show what a record is.
OTHERS = [*DATE_PARTS, *HALF_OF_DAY, *CROWDTANGLE, "minute", "description", "parent_id", "ts"]
