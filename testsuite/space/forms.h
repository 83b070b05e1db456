// The forms that streaming programs are made of, in STG and in Haskell.
//
// A form has a type: `l` is a list of about `n` Ints, `p` a pair of such lists whose first half is
// to be consumed first, `i` an Int, and `a` an action that returns an Int. `$l` is a hole of type
// l. The variables of a form are lower case, and `~` in a name stands for a number that is unique.
#pragma once

typedef enum Language { STG, HASKELL, LANGUAGE_COUNT } Language;

typedef struct Form {
  char type;
  const char *text[LANGUAGE_COUNT];
  enum { CONSTANT, MAY_GROW } space; // without optimisation
} Form;

// clang-format off
static const Form forms[] = {
    // Producers.
    {'l', {"(range 1 n)", "[1 .. n]"}, CONSTANT},
    {'l', {"(let go~ i = if i > n then [] else i : go~ (i + 1) in go~ 1)",
           "(let go~ i = if i > n then [] else i : go~ (i + 1) in go~ 1)"}, CONSTANT},
    {'l', {"(unfoldr (\\i -> if i > n then Nothing else Just (Pair i (i + 1))) 1)",
           "(unfoldr (\\i -> if i > n then Nothing else Just (i, i + 1)) 1)"}, CONSTANT},
    {'l', {"(take n (cycle [1, 2, 3]))", "(take n (cycle [1, 2, 3]))"}, CONSTANT},

    // Transformers.
    {'l', {"(map (\\x -> x + 1) $l)", "(map (+ 1) $l)"}, CONSTANT},
    {'l', {"(filter (\\x -> mod x 7 /= 0) $l)", "(filter (\\x -> mod x 7 /= 0) $l)"}, CONSTANT},
    {'l', {"($l ++ $l)", "($l ++ $l)"}, CONSTANT},
    {'l', {"(zipWith max $l $l)", "(zipWith max $l $l)"}, CONSTANT},
    {'l', {"(concatMap (\\x -> [x, 1]) $l)", "(concatMap (\\x -> [x, 1]) $l)"}, CONSTANT},
    {'l', {"(scanl max 0 $l)", "(scanl' max 0 $l)"}, CONSTANT},
    {'l', {"(opaque $l)", "(opaque $l)"}, CONSTANT},
    {'l', {"(foldr (\\x rest -> keepIf (x < 0) x rest) $l $l)",
           "(foldr (\\x rest -> keepIf (x < 0) x rest) $l $l)"}, CONSTANT},
    {'l', {"(let go~ xs = case xs of { [] -> range 1 n; x : r -> let t = go~ r in seq x t } in go~ $l)",
           "(let go~ xs = case xs of { [] -> [1 .. n]; x : r -> andThen x (go~ r) } in go~ $l)"}, CONSTANT},
    {'l', {"(let p~ = $p in (case p~ of { Pair a _ -> a }) ++ (case p~ of { Pair _ b -> b }))",
           "(let (a~, b~) = $p in a~ ++ b~)"}, CONSTANT},
    {'l', {"(let { p~ = $p; once b~ = case p~ of { Pair _ b -> b } } in append (fst p~) b~)",
           "(let (a~, b~) = $p in append a~ b~)"}, CONSTANT},
    {'l', {"(let !p~ = $p in append (fst p~) (case p~ of { Pair _ b -> b }))",
           "(case $p of ~~(a~, b~) -> append a~ b~)"}, CONSTANT},
    {'l', {"(let r~ = toRecord $p in append (case r~ of { Record _ a _ -> a }) (case r~ of { Record _ _ b -> b }))",
           "(let Record {front = a~, back = b~} = toRecord $p in append a~ b~)"}, CONSTANT},

    // Lazy pairs.
    {'p', {"(span (\\x -> x >= 0) ($l ++ [-1]))", "(span (>= 0) ($l ++ [-1]))"}, CONSTANT},
    {'p', {"(splitAt n $l)", "(splitAt n $l)"}, CONSTANT},
    {'p', {"(split $l)", "(split $l)"}, CONSTANT},
    {'p', {"(let go~ xs = case xs of { [] -> Pair [] [7]; x : r -> let p = go~ r in "
           "Pair (x : (case p of { Pair a _ -> a })) (case p of { Pair _ b -> b }) } in go~ $l)",
           "(let { go~ [] = ([], [7]); go~ (x : r) = let (a, b) = go~ r in (x : a, b) } in go~ $l)"}, CONSTANT},
    {'p', {"(partition (\\x -> x >= 0) $l)", "(partition (>= 0) $l)"}, MAY_GROW},

    // Consumers.
    {'i', {"(foldl (+) 0 $l)", "(foldl' (+) 0 $l)"}, CONSTANT},
    {'i', {"(let go~ f z xs = case xs of { [] -> z; y : r -> let w = f z y in seq w (go~ f w r) } in go~ max 0 $l)",
           "(let go~ f z xs = case xs of { [] -> z; y : r -> let w = f z y in seq w (go~ f w r) } in go~ max 0 $l)"}, CONSTANT},
    {'i', {"(let go~ z xs = case xs of { [] -> z; y : r -> go~ (z + y) r } in go~ 0 $l)",
           "(let go~ z xs = case xs of { [] -> z; y : r -> go~ (z + y) r } in go~ 0 $l)"}, MAY_GROW},
    {'i', {"(foldr (\\x rest -> andThen x rest) 0 $l)", "(foldr andThen 0 $l)"}, CONSTANT},
    {'i', {"(let go~ xs = case xs of { [] -> True; x : r -> x >= -1 && go~ r } in if go~ $l then 1 else 0)",
           "(let go~ xs = case xs of { [] -> True; x : r -> x >= -1 && go~ r } in fromEnum (go~ $l))"}, CONSTANT},
    {'i', {"(let { p~ = $p; b~ = case p~ of { Pair _ b -> b }; k~ = total b~ } in total (fst p~) + k~)",
           "(let { (a~, b~) = $p; k~ = total b~; s~ = total a~ } in pseq s~ (s~ + k~))"}, CONSTANT},
    {'i', {"(let { p~ = $p; b~ = case p~ of { Pair _ b -> b }; f~ k xs = total xs + k } in f~ (total b~) (fst p~))",
           "(let (a~, b~) = $p in totalThen (total b~) a~)"}, CONSTANT},
    {'i', {"(let { p~ = $p; b~ = case p~ of { Pair _ b -> b }; "
           "go~ k xs = case xs of { [] -> k + 1; x : r -> seq x (go~ k r) } } in go~ (total b~) (fst p~))",
           "(let (a~, b~) = $p in foldr andThen (total b~) a~)"}, CONSTANT},
    {'i', {"(let go~ xs = case xs of { [] -> 0; x : r -> x + go~ r } in go~ $l)",
           "(let go~ xs = case xs of { [] -> 0; x : r -> x + go~ r } in go~ $l)"}, MAY_GROW},

    // Actions. In Haskell that stock GHC builds, `suspend` and `delimit` do nothing.
    {'a', {"(\\() -> $i)", "(evaluate $i)"}, CONSTANT},
    {'a', {"(\\() -> catch $a (\\_ -> -1))", "(catch $a (\\DivideByZero -> pure (-1)))"}, CONSTANT},
    {'a', {"(\\() -> reset# (\\() -> loop (\\x -> shift# (\\k () -> applyContinuation# k x)) 0 $l))",
           "(delimit (loop suspend 0 $l))"}, CONSTANT},
    {'a', {"(\\() -> reset (\\() -> loop (\\x -> shift (\\k -> k x)) 0 $l))",
           "(loop (\\x -> delimit (suspend x)) 0 $l)"}, CONSTANT},
    {'a', {"(\\() -> prompt (\\() -> loop (\\x -> callCC (\\k -> k x)) 0 $l))",
           "(loop (\\x -> try (throwIO (ExitFailure x)) >>= \\(Left (ExitFailure y)) -> pure y) 0 $l)"}, CONSTANT},
    {'a', {"(\\() -> do { key <- newPromptTag# (); let go~ !z xs = case xs of { [] -> z; "
           "x : r -> withMark# key x (\\() -> go~ (z + x) r) }; go~ 0 $l })",
           "(let { go~ !z [] = pure z; go~ z (x : r) = mask_ (interruptible (go~ (z + x) r)) } in go~ 0 $l)"}, CONSTANT},
    {'a', {"(\\() -> do { e <- newEffect (); handle e (\\() -> loop (perform e) 0 $l) id (\\x k -> resume k x) })",
           "(do { v <- newEmptyMVar; loop (\\x -> forkIO (putMVar v x) >> takeMVar v) 0 $l })"}, CONSTANT},
};

static const char *const preambles[] = {
    [STG] =
        "import Control.Continuation; import Control.Effect; import Control.Exception; import Data.List;\n"
        "data Record = Record word ptr ptr;\n"
        "opaque x = do { cell <- newMutVar# x; !value <- readMutVar# cell; value };\n"
        "keepIf c x rest = if c then x : rest else rest;\n"
        "andThen x rest = seq x rest;\n"
        "append a b = opaque (++) a b;\n"
        "total xs = foldl (+) 0 xs;\n"
        "toRecord p = Record 1# (case p of { Pair a _ -> a }) (case p of { Pair _ b -> b });\n"
        "split xs = case splitWorker xs of { (# a, b #) -> Pair a b };\n"
        "splitWorker xs = case xs of { [] -> (# [], [7] #); x : r -> let p = split r in\n"
        "  (# x : (case p of { Pair a _ -> a }), case p of { Pair _ b -> b } #) };\n"
        "loop f !z xs = case xs of { [] -> z; x : r -> do { y <- f x; loop f (z + y) r } };\n"
        "main () = do { i : rest <- map readInt (getArgs ()); !n <- head rest;\n"
        "  result <- (cases !! i) n (); print result };\n",
    [HASKELL] =
        "{-# LANGUAGE BangPatterns, CPP #-}\n"
        "import Control.Concurrent\nimport Control.Exception\nimport Data.List\n"
        "import GHC.Conc (pseq)\nimport System.Environment\nimport System.Exit\n"
        "#ifdef REPRISE\n"
        "import Control.Shift\n"
        "delimit = reset\n"
        "suspend x = shift (\\k -> applyContinuation k x :: IO Int)\n"
        "#else\n"
        "delimit = id\n"
        "suspend = pure\n"
        "#endif\n"
        "default (Int)\n"
        "delimit :: IO Int -> IO Int\nsuspend :: Int -> IO Int\n"
        "data Record = Record {size :: !Int, front :: [Int], back :: [Int]}\n"
        "opaque :: [Int] -> [Int]\nopaque x = x\n{-# NOINLINE opaque #-}\n"
        "keepIf c x rest = if c then x : rest else rest\n{-# NOINLINE keepIf #-}\n"
        "andThen :: Int -> a -> a\nandThen x rest = pseq x rest\n{-# NOINLINE andThen #-}\n"
        "append :: [Int] -> [Int] -> [Int]\nappend a b = a ++ b\n{-# NOINLINE append #-}\n"
        "total :: [Int] -> Int\ntotal = foldl' (+) 0\n"
        "totalThen k xs = let s = total xs in pseq s (s + k)\n{-# NOINLINE totalThen #-}\n"
        "toRecord ~(a, b) = Record 1 a b\n{-# NOINLINE toRecord #-}\n"
        "split :: [Int] -> ([Int], [Int])\n"
        "split [] = ([], [7])\nsplit (x : r) = let (a, b) = split r in (x : a, b)\n"
        "loop :: (Int -> IO Int) -> Int -> [Int] -> IO Int\n"
        "loop _ !z [] = pure z\nloop f z (x : r) = f x >>= \\y -> loop f (z + y) r\n"
        "main = getArgs >>= \\[i, n] -> (cases !! read i) (read n) >>= print\n",
};
// clang-format on
