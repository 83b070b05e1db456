-- | Decides propositional formulas twice: by truth table, and by conversion to clauses.
module Tautology (run) where

import Data.List (intersect, nub, union)
import Data.Maybe (fromJust)
import Random

data Formula
  = Atom String
  | Not Formula
  | And Formula Formula
  | Or Formula Formula
  | Implies Formula Formula
  deriving Eq

listAtoms :: Formula -> [String]
listAtoms (Atom name) = [name]
listAtoms (Not p) = listAtoms p
listAtoms (And p q) = listAtoms p ++ listAtoms q
listAtoms (Or p q) = listAtoms p ++ listAtoms q
listAtoms (Implies p q) = listAtoms p ++ listAtoms q

evaluate :: [(String, Bool)] -> Formula -> Bool
evaluate values (Atom name) = fromJust (lookup name values)
evaluate values (Not p) = not (evaluate values p)
evaluate values (And p q) = evaluate values p && evaluate values q
evaluate values (Or p q) = evaluate values p || evaluate values q
evaluate values (Implies p q) = evaluate values p <= evaluate values q

isValidByTable :: Formula -> Bool
isValidByTable p = and [evaluate (zip atoms row) p | row <- mapM (const [False, True]) atoms]
  where atoms = nub (listAtoms p)

pushNegations :: Formula -> Formula
pushNegations (Implies p q) = pushNegations (Or (Not p) q)
pushNegations (And p q) = And (pushNegations p) (pushNegations q)
pushNegations (Or p q) = Or (pushNegations p) (pushNegations q)
pushNegations (Not (Not p)) = pushNegations p
pushNegations (Not (And p q)) = pushNegations (Or (Not p) (Not q))
pushNegations (Not (Or p q)) = pushNegations (And (Not p) (Not q))
pushNegations (Not (Implies p q)) = pushNegations (And p (Not q))
pushNegations literal = literal

-- | A clause is its positive and its negative atoms. Trivially true clauses are dropped.
listClauses :: Formula -> [([String], [String])]
listClauses (And p q) = listClauses p `union` listClauses q
listClauses (Or p q) = filter (null . uncurry intersect)
  [(a `union` c, b `union` d) | (a, b) <- listClauses p, (c, d) <- listClauses q]
listClauses (Atom name) = [([name], [])]
listClauses p = [([], listAtoms p)]

generateFormula :: Int -> Int -> Formula
generateFormula 0 seed = Atom ('p' : show (seed `mod` 7))
generateFormula depth seed = case head numbers `mod` 4 of
  0 -> And (child 1) (child 2)
  1 -> Or (child 1) (Not (child 2))
  2 -> Implies (child 1) (child 2)
  _ -> Not (child 1)
  where
    numbers = randoms seed
    child i = generateFormula (depth - 1) (numbers !! i)

run :: Int -> Integer
run n = checksum (concatMap decide (concatMap listConjectures [1 .. n]))
  where
    decide p = [fromEnum (isValidByTable p), length (listClauses (pushNegations p))]
    listConjectures seed = [Implies p q, Implies (And p (Implies p q)) q]
      where (p, q) = (generateFormula 3 seed, generateFormula 4 (seed + n))
