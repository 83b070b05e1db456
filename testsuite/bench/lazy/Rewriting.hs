-- | First-order term rewriting, with rules for Peano arithmetic and for sorting.
module Rewriting (run) where

import Control.Monad (foldM)
import Data.Char (isUpper, ord)
import Data.Maybe (fromMaybe)
import Random

data Term = Variable String | Apply String [Term] deriving Eq

instance Show Term where
  show (Variable name) = name
  show (Apply name []) = name
  show (Apply name arguments) = "(" ++ unwords (name : map show arguments) ++ ")"

type Substitution = [(String, Term)]

arities :: [(String, Int)]
arities =
  [ ("s", 1), ("add", 2), ("mul", 2), ("le", 2), ("cons", 2), ("sort", 1), ("insert", 2), ("place", 4) ]

-- | Reads a term in prefix notation.
readTerm :: [String] -> (Term, [String])
readTerm [] = error "readTerm: unexpected end of input"
readTerm (token : tokens)
  | isUpper (head token) = (Variable token, tokens)
  | otherwise = (Apply token (reverse arguments), rest)
  where
    (arguments, rest) = iterate step ([], tokens) !! fromMaybe 0 (lookup token arities)
    step (terms, input) = let (term, remainder) = readTerm input in (term : terms, remainder)

rules :: [(Term, Term)]
rules = map readRule
  [ "add z Y = Y", "add s X Y = s add X Y", "mul z Y = z", "mul s X Y = add Y mul X Y"
  , "le z Y = true", "le s X z = false", "le s X s Y = le X Y"
  , "sort nil = nil", "sort cons X L = insert X sort L"
  , "insert X nil = cons X nil", "insert X cons Y L = place le X Y X Y L"
  , "place true X Y L = cons X cons Y L", "place false X Y L = cons Y insert X L" ]
  where readRule text = let (left, rest) = readTerm (words text) in (left, fst (readTerm (tail rest)))

match :: Substitution -> (Term, Term) -> Maybe Substitution
match bindings (Variable name, term) = case lookup name bindings of
  Nothing -> Just ((name, term) : bindings)
  Just bound -> if bound == term then Just bindings else Nothing
match bindings (Apply f patterns, Apply g terms) | f == g = foldM match bindings (zip patterns terms)
match _ _ = Nothing

-- | Innermost rewriting. The terms in the substitution are already in normal form.
normalise :: Substitution -> Term -> Term
normalise bindings term@(Variable name) = fromMaybe term (lookup name bindings)
normalise bindings (Apply name arguments) =
  head ([normalise found right | (left, right) <- rules, Just found <- [match [] (left, term)]] ++ [term])
  where term = Apply name (map (normalise bindings) arguments)

buildProblem :: Int -> Term
buildProblem seed = Apply "sort" [foldr prepend (Apply "nil" []) (take 20 (randoms seed))]
  where
    prepend x rest = Apply "cons" [Apply "mul" [numeral (x `mod` 6), numeral (x `mod` 7)], rest]
    numeral k = iterate (\t -> Apply "s" [t]) (Apply "z" []) !! k

run :: Int -> Integer
run n = checksum (map ord (concatMap (show . normalise [] . buildProblem) [1 .. n]))
