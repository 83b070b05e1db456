-- | LZW with a trie, then Huffman coding of its output, and both decoders.
module Compression (run) where

import Data.Char (chr, ord)
import Data.List (group, insertBy, sort, sortBy)
import qualified Data.Map as Map
import Data.Ord (comparing)
import Random

data Trie = Trie Int [(Char, Trie)]
data Tree a = Leaf a | Branch (Tree a) (Tree a)

-- | Finds the code of the longest known prefix, and adds that prefix and one more character as a new code.
extendTrie :: Int -> Trie -> String -> (Int, String, Trie)
extendTrie _ trie@(Trie code _) [] = (code, [], trie)
extendTrie new (Trie code children) (c : cs) = case lookup c children of
  Nothing -> (code, c : cs, Trie code ((c, Trie new []) : children))
  Just child ->
    let (found, rest, extended) = extendTrie new child cs
    in (found, rest, Trie code ((c, extended) : filter ((/= c) . fst) children))

compress :: String -> [Int]
compress = go 128 (Trie 0 [(c, Trie (ord c) []) | c <- ' ' : ['a' .. 'z']])
  where
    go _ _ [] = []
    go new trie text = let (code, rest, extended) = extendTrie new trie text in code : go (new + 1) extended rest

expand :: [Int] -> String
expand = go 128 (Map.fromList [(code, [chr code]) | code <- [0 .. 127]])
  where
    go _ _ [] = []
    go new table (code : codes) = phrase ++ go (new + 1) (Map.insert new (phrase ++ following) table) codes
      where
        phrase = table Map.! code
        following = [head (Map.findWithDefault phrase next table) | next <- take 1 codes]

buildTree :: Ord a => [a] -> Tree a
buildTree symbols = merge (sortBy (comparing fst) [(length same, Leaf (head same)) | same <- group (sort symbols)])
  where
    merge ((a, left) : (b, right) : rest) = merge (insertBy (comparing fst) (a + b, Branch left right) rest)
    merge trees = snd (head trees)

listCodes :: Tree a -> [(a, [Bool])]
listCodes (Leaf symbol) = [(symbol, [])]
listCodes (Branch left right) =
  [(symbol, bit : code) | (bit, tree) <- [(False, left), (True, right)], (symbol, code) <- listCodes tree]

encode :: Ord a => Tree a -> [a] -> [Bool]
encode tree = concatMap (table Map.!)
  where table = Map.fromList (listCodes tree)

decode :: Tree a -> [Bool] -> [a]
decode root = walk root
  where
    walk (Leaf symbol) bits = symbol : walk root bits
    walk (Branch left right) (bit : bits) = walk (if bit then right else left) bits
    walk _ [] = []

roundTrip :: Int -> [Int]
roundTrip seed = length bits : map ord (expand (decode tree bits))
  where
    vocabulary = words "the a of to stream table code prefix symbol tree length input reads writes every longest"
    codes = compress (unwords [vocabulary !! (r `mod` length vocabulary) | r <- take 1000 (randoms seed)])
    tree = buildTree codes
    bits = encode tree codes

run :: Int -> Integer
run n = checksum (concatMap roundTrip [1 .. n])
