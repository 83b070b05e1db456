# shellcheck shell=sh
# The report of --html, checked in one run of a headless browser.
. "$SOURCE/testsuite/harness/tap.sh"
command -v chromium-headless-shell >/dev/null || skip_all 'no chromium-headless-shell'

cat >'<u>.stg' <<'STG'
twice () = shift# (\k () -> do { applyContinuation# k 1; applyContinuation# k 2 }); -- <!--<script>
`</script><u>@PROFILE@` n =
  if n == 0 then shift# (\k () -> do { applyContinuation# k 1; 0 }) else do { x <- `</script><u>@PROFILE@` (n - 1); x + 1 };
main () = do { forEach [1, 2, 3] (\_ -> reset# (\() -> do { x <- twice (); x + 1 })); reset# (\() -> `</script><u>@PROFILE@` 500) };
STG
assert_success 'the HTML report is written' "$REPRISE" profile --heap '<u>.stg' --html page.html -- '<u>' +RTS -A1k -i0
assert_no_match 'the HTML report refers to no other file' '(src|href)=|url\(|@import' page.html

# This script clicks through the page and records its contents.
cat >>page.html <<'HTML'
<script>
const observations = [];
window.onerror = message => observations.push(`error=${message}`);
window.onload = () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const observe = (name, selector) => observations.push(`${name}=${all(selector).map(node => node.textContent).join("|")}`);
  const click = (selector, text) => all(selector).find(node => node.textContent.includes(text)).click();
  observe("rows", "#sites .location");
  observe("source", "#sites tr:last-child code");
  observe("advice", "#advice .location");
  observe("resumes", "#resumes .location");
  observe("functions", "#functions b");
  observe("allocation", "#allocation-flame button");
  observe("path", "#structures li");
  observe("bands", "#by_type .name");
  observations.push(`markup=${all("u").length}`);
  observations.push(`charts=${all("#sizes rect:not([height='0'])").length} ${all("#heap .line, #copying .line").length}`);
  observations.push(`well_formed=${!/NaN|undefined/.test(document.querySelector("main").innerHTML)}`);
  click("#sites th button", "captures");
  observe("sorted", "#sites td:nth-child(2)");
  click("#sites th button", "captures");
  observe("reversed", "#sites td:nth-child(2)");
  click("#flame button", "script");
  observe("zoomed", "#flame button");
  click("#sites .location", ":1:");
  observe("chosen", "#frames .name");
  document.documentElement.replaceChildren(`\n${observations.join("\n")}\n`);
};
</script>
HTML
# Its sandbox cannot start as root or in most containers, and the page is our own.
run_command env HOME="$PWD" chromium-headless-shell --no-sandbox --disable-gpu --disable-background-networking \
  --user-data-dir=browser --dump-dom "file://$PWD/page.html"

get_observation() {
  sed -n "s/&lt;/</g; s/&gt;/>/g; s/^$1=//p" "$stdout"
}
assert_equal 'no script fails' "$status $(get_observation error)$(get_observation well_formed)" '0 true'
assert_equal 'sites are sorted by descending cost' "$(get_observation rows)" '<u>.stg:3:18|<u>.stg:1:12'
assert_equal 'a site shows its source line' "$(get_observation source)" "$(head -n 1 '<u>.stg')"
assert_equal 'resume sites are listed' "$(get_observation resumes | tr '|' '\n' | grep -c '^<u>.stg:')" 3
for part in functions allocation path; do
  assert_equal "the $part section has the function's name as text" \
    "$(get_observation $part | grep -cF '</script><u>@PROFILE@')" 1
done
assert_equal 'the heap has bands' "$(get_observation bands | grep -c STACK)" 1
assert_equal 'advice names its site' "$(get_observation advice)" '<u>.stg:3:18'
assert_equal 'function and file names are escaped in the HTML' "$(get_observation markup)" 0
assert_equal 'the charts show two sizes and two timelines' "$(get_observation charts)" '2 2'
assert_equal 'the table sorts both ways' "$(get_observation sorted) $(get_observation reversed)" '3|1 1|3'
assert_equal 'the flame graph zooms' "$(get_observation zoomed)" 'all|</script><u>@PROFILE@|<u>.stg:3:18'
assert_equal 'a site shows its own frames' "$(get_observation chosen)" main
done_testing
