-- | Programs that keep most of what they build.
module Retained (invertedIndex, undoHistory) where

import Data.Array (listArray, (!))
import Data.Char (ord)
import Data.List (foldl', scanl', unfoldr)
import qualified Data.Map.Strict as Map
import Data.Sequence (Seq, (|>))
import qualified Data.Sequence as Seq

import Random (checksum, randoms)

data Posting = Posting {document :: Int, position :: Int}

-- | Indexes n documents of 200 words, then looks for phrases of two words.
invertedIndex :: Int -> Integer
invertedIndex n = checksum [length (phrase (word k) (word (k * 7 + 1))) | k <- [0 .. 300]]
  where
    word :: Int -> String
    word = (vocabulary !) . (`mod` 600)
    vocabulary = listArray (0, 599) (map (unfoldr letter) [1 ..])
    letter x = if x == 0 then Nothing else Just (toEnum (97 + x `mod` 26), x `div` 26)
    index = foldl' add Map.empty [(word r, Posting d p) | d <- [1 .. n], (p, r) <- zip [1 .. 200] (randoms d)]
    add table (key, posting) = Map.alter (Just . maybe [posting] (posting :)) key table
    places key = [(document p, position p) | p <- Map.findWithDefault [] key index]
    phrase first second = common [(d, p + 1) | (d, p) <- places first] (places second)
    common left@(x : xs) right@(y : ys) = case compare x y of
      GT -> common xs right
      EQ -> x : common xs ys
      LT -> common left ys
    common _ _ = []

data Edit = Insert Int Char | Delete Int | Replace Int Char | Append Char

apply :: Seq Char -> Edit -> Seq Char
apply text edit = case edit of
  Insert at c -> Seq.insertAt (place at) c text
  Delete at -> Seq.deleteAt (place at) text
  Replace at c -> Seq.update (place at) c text
  Append c -> text |> c
  where place at = at `mod` Seq.length text

-- | Makes n edits to a text, keeping every version, and then undoes them all.
undoHistory :: Int -> Integer
undoHistory n = checksum [ord (Seq.index text (Seq.length text `div` 2)) | text <- reverse versions]
  where
    versions = scanl' apply (Seq.fromList (take 5000 (cycle ['a' .. 'z']))) (map edit (take n (randoms 3)))
    edit r = let c = toEnum (97 + r `mod` 26) in case r `mod` 7 of
      0 -> Append c
      1 -> Delete r
      2 -> Delete (r `div` 3)
      3 -> Insert r c
      _ -> Replace r c
