{-# LANGUAGE FlexibleContexts #-}
-- | Hindley-Milner type inference, written against the classes of mtl.
module Inference (run) where

import Control.Monad (when)
import Control.Monad.Except
import Control.Monad.Reader
import Control.Monad.State
import qualified Data.IntMap as IntMap
import Data.List (nub, (\\))
import qualified Data.Map as Map

data Term = Var String | Lit Int | Lam String Term | App Term Term | Pair Term Term | Let String Term Term
data Type = Unknown Int | Con String [Type]
data Scheme = Forall [Int] Type
data Solver = Solver {supply :: !Int, solved :: IntMap.IntMap Type}

(-->) :: Type -> Type -> Type
a --> b = Con "->" [a, b]

unknowns :: Type -> [Int]
unknowns (Unknown v) = [v]
unknowns (Con _ arguments) = concatMap unknowns arguments

fresh :: MonadState Solver m => m Type
fresh = state (\s -> (Unknown (supply s), s {supply = supply s + 1}))

resolve :: MonadState Solver m => Type -> m Type
resolve t@(Unknown v) = gets (IntMap.lookup v . solved) >>= maybe (pure t) resolve
resolve (Con name arguments) = Con name <$> mapM resolve arguments

unify :: (MonadState Solver m, MonadError String m) => Type -> Type -> m ()
unify left right = do
  pair <- (,) <$> resolve left <*> resolve right
  case pair of
    (Unknown a, Unknown b) | a == b -> pure ()
    (Unknown v, t) -> bind v t
    (t, Unknown v) -> bind v t
    (Con a as, Con b bs) | a == b -> sequence_ (zipWith unify as bs)
                         | otherwise -> throwError (a ++ " is not " ++ b)
  where
    bind v t = do
      when (v `elem` unknowns t) (throwError "an infinite type")
      modify (\s -> s {solved = IntMap.insert v t (solved s)})

infer :: Term -> ReaderT (Map.Map String Scheme) (StateT Solver (Either String)) Type
infer (Lit _) = pure (Con "Int" [])
infer (Var name) = do
  Forall bound t <- asks (Map.lookup name) >>= maybe (throwError ("unbound " ++ name)) pure
  renaming <- zip bound <$> mapM (const fresh) bound
  let rename u@(Unknown v) = maybe u id (lookup v renaming)
      rename (Con c arguments) = Con c (map rename arguments)
  pure (rename t)
infer (Lam name body) = do
  parameter <- fresh
  (parameter -->) <$> local (Map.insert name (Forall [] parameter)) (infer body)
infer (App f x) = do
  function <- infer f
  argument <- infer x
  result <- fresh
  result <$ unify function (argument --> result)
infer (Pair a b) = Con "," <$> mapM infer [a, b]
infer (Let name value body) = do
  t <- infer value >>= resolve
  fixed <- asks Map.elems >>= mapM (\(Forall bound u) -> (\\ bound) . nub . unknowns <$> resolve u)
  local (Map.insert name (Forall (filter (`notElem` concat fixed) (nub (unknowns t))) t)) (infer body)

-- | A chain of definitions, each of which composes earlier ones.
program :: Int -> Term
program seed = Let "compose" compose (Let (name 0) (Lam "x" (Var "x")) (foldr define result [1 .. 30]))
  where
    name k = 'f' : show (k :: Int)
    compose = Lam "f" (Lam "g" (Lam "x" (App (Var "f") (App (Var "g") (Var "x")))))
    define k = Let (name k) (App (App (Var "compose") (Var (name (seed `mod` k)))) (step k))
    step k | (seed + k) `mod` 3 == 0 = Lam "x" (Pair (Var "x") (Lit k))
           | otherwise = Var (name (k `div` 3))
    result = App (Var (name 30)) (Lit 0)

-- | The total size of the types of n programs.
run :: Int -> Integer
run n = sum [either error size (check (program seed)) | seed <- [1 .. n]]
  where
    check term = evalStateT (runReaderT (infer term >>= resolve) Map.empty) (Solver 0 IntMap.empty)
    size (Unknown _) = 1
    size (Con _ arguments) = 1 + sum (map size arguments)
