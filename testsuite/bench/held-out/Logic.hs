-- | A logic language with unification and backtracking, which colours a graph and permutes lists.
module Logic (run) where

import Control.Monad (foldM)
import Data.Char (ord)
import Data.Maybe (maybeToList)
import Random

data Term = Variable Int Char | Structure String [Term]
data Clause = Term :- [Term]

type Bindings = [((Int, Char), Term)]

resolve :: Bindings -> Term -> Term
resolve bindings term@(Variable level name) = maybe term (resolve bindings) (lookup (level, name) bindings)
resolve _ term = term

unify :: Bindings -> (Term, Term) -> Maybe Bindings
unify bindings (left, right) = case (resolve bindings left, resolve bindings right) of
  (Variable i a, Variable j b) | (i, a) == (j, b) -> Just bindings
  (Variable i a, term) -> Just (((i, a), term) : bindings)
  (term, Variable i a) -> Just (((i, a), term) : bindings)
  (Structure f xs, Structure g ys)
    | f == g && length xs == length ys -> foldM unify bindings (zip xs ys)
    | otherwise -> Nothing

rename :: Int -> Term -> Term
rename level (Variable _ name) = Variable level name
rename level (Structure name terms) = Structure name (map (rename level) terms)

prove :: Int -> Bindings -> [Term] -> [Bindings]
prove _ bindings [] = [bindings]
prove level bindings (goal : goals) = do
  conclusion :- premises <- program
  extended <- maybeToList (unify bindings (rename level conclusion, goal))
  prove (level + 1) extended (map (rename level) premises ++ goals)

render :: Bindings -> Term -> String
render bindings term = case resolve bindings term of
  Variable level name -> name : show level
  Structure name terms -> name ++ concatMap (\t -> "(" ++ render bindings t ++ ")") terms

atom :: String -> Term
atom name = Structure name []

cons :: Term -> Term -> Term
cons x xs = Structure "cons" [x, xs]

program :: [Clause]
program =
  [ Structure "select" [x, cons x l, l] :- []
  , Structure "select" [x, cons y l, cons y m] :- [Structure "select" [x, l, m]]
  , Structure "permute" [atom "nil", atom "nil"] :- []
  , Structure "permute" [l, cons x m] :- [Structure "select" [x, l, y], Structure "permute" [y, m]] ]
  ++ [Structure "differ" [atom a, atom b] :- [] | a <- colours, b <- colours, a /= b]
  where
    (x, y, l, m) = (Variable 0 'X', Variable 0 'Y', Variable 0 'L', Variable 0 'M')
    colours = ["red", "green", "blue"]

answerQueries :: Int -> [String]
answerQueries seed = answer [Structure "permute" [list, vertex 0]] ++ answer edges
  where
    answer goals = [concatMap (render bindings) goals | bindings <- take 30 (prove 1 [] goals)]
    list = foldr (cons . atom . show) (atom "nil") (take 4 (randoms seed))
    vertex i = Variable 0 (['A' ..] !! (i `mod` 7))
    edges = [Structure "differ" [vertex i, vertex (i + 1 + r `mod` 5)] | (i, r) <- zip [0 .. 9] (randoms seed)]

run :: Int -> Integer
run n = checksum (map ord (concat (concatMap answerQueries [1 .. n])))
