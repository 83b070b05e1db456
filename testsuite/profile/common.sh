# shellcheck shell=sh
# shellcheck disable=SC2016,SC2154 # the queries are Perl, and tap.sh sets $stderr
# For tests of the profiler, after tap.sh. The profile is in profile.json.

# run_profiler FILE ARGS...: calls run_command on `reprise profile`, with the options in $flags.
run_profiler() {
  source_file=$1
  shift
  rm -f profile.json
  # shellcheck disable=SC2086 # a list of words
  run_command "$REPRISE" profile ${flags:-} --json profile.json "$source_file" -- "$@"
}

# query_profile PERL: prints the values. $p is the profile, and @s its sites.
query_profile() {
  perl -CS -MJSON::PP -MList::Util=sum0 -e 'local $/; open my $file, "<", "profile.json" or die;
    our $p = decode_json(<$file>); our @s = @{$p->{sites}};
    print join " ", eval $ARGV[0]; die $@ if $@' "$1"
}

# get_site_members N MEMBER...: prints these members of the site with index N.
get_site_members() {
  index=$1
  shift
  query_profile "@{\$s[$index]}{qw($*)}"
}

list_advice_kinds() {
  query_profile 'map { $_->{kind} } @{$p->{advice}}'
}

# These two print the same counters: summed over the sites, and from -s in the last run_command.
sum_site_counters() {
  query_profile 'map { my $key = $_; sum0 map { $_->{$key} } @s }
    qw(captures words_captured resumes words_resumed words_thawed words_copied chunks_relinked)'
}

get_printed_totals() {
  grep -E '^ *[0-9,]+ (captures|resumes|words copied .*|chunks relinked)$' "$stderr" |
    tr -d , | awk '{ print $1 }' | xargs
}

# list_call_paths REGEX: for each site, prints the newest function of its path that matches, and its captures.
list_call_paths() {
  query_profile "map { (grep { /^($1)\$/ } map { \$_->{function} } \$_, @{\$_->{callers}})[0] . \":\$_->{captures}\" } @s"
}

# get_function_share FUNCTION KEY: prints the function's member KEY, in per cent of all samples.
get_function_share() {
  query_profile "my @f = @{\$p->{functions}}; int 100 * sum0(map { \$_->{$2} } grep { \$_->{function} eq '$1' } @f) /
    sum0 map { \$_->{$2} } @{\$p->{call_stacks}}"
}

# get_largest_band FILE: prints the label of the largest band in any sample of a .hp file.
get_largest_band() {
  awk -F '\t' '$2 > bytes { bytes = $2 + 0; label = $1 } END { print label }' "$1"
}

# Prints the names on the path to the largest structure.
get_retainer_path() {
  query_profile 'join ">", map { $_->{name} } @{$p->{heap}{structures}[0]{path}}'
}
