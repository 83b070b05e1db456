-- | A lambda calculus, evaluated in a stack of monad transformers.
module Interpreter (run) where

import Control.Monad.Except
import Control.Monad.Reader
import Control.Monad.State.Strict

data Term = Var String | Lit Int | Add Term Term | IfLess Term Term Term Term
          | App Term Term | Fix String String Term

data Value = Number Int | Closure (Value -> Eval Value)

type Eval = ReaderT [(String, Value)] (StateT Int (Except String))

eval :: Term -> Eval Value
eval term = modify' (+ 1) >> case term of
  Var name -> asks (lookup name) >>= maybe (throwError ("unbound " ++ name)) pure
  Lit n -> pure (Number n)
  Add a b -> fmap Number ((+) <$> number a <*> number b)
  IfLess a b yes no -> ((<) <$> number a <*> number b) >>= \less -> eval (if less then yes else no)
  App f x -> eval f >>= \function -> case function of
    Closure call -> eval x >>= call
    Number _ -> throwError "not a function"
  Fix self name body -> asks $ \scope ->
    let closure = Closure (\x -> local (const ((name, x) : (self, closure) : scope)) (eval body))
    in closure

number :: Term -> Eval Int
number term = eval term >>= \value -> case value of
  Number n -> pure n
  Closure _ -> throwError "not a number"

-- | The nth Fibonacci number plus the steps taken to find it.
run :: Int -> Integer
run n = either error (toInteger . uncurry (+)) (runExcept (runStateT (runReaderT program []) 0))
  where
    program = number (App fibonacci (Lit n))
    fibonacci = Fix "fib" "n" (IfLess (Var "n") (Lit 2) (Var "n") (Add (earlier 1) (earlier 2)))
    earlier k = App (Var "fib") (Add (Var "n") (Lit (negate k)))
