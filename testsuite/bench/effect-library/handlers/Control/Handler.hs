{-# LANGUAGE GADTs, RankNTypes #-}
-- | Deep, multi-shot effect handlers. An effect is a type of operations, indexed by their results.
module Control.Handler (Handler, handle, perform, State (..), get, put, runState) where

import Control.Prompt
import Data.IORef

-- | The capability to perform the operations of an effect.
data Handler effect where
  Handler :: PromptTag r -> (forall a. effect a -> (a -> IO r) -> IO r) -> Handler effect

-- | Runs a body under a handler. The clause receives each operation and its resumption.
handle :: (forall a. effect a -> (a -> IO r) -> IO r) -> (Handler effect -> IO r) -> IO r
handle clause body = do
  tag <- newPromptTag
  prompt tag (body (Handler tag clause))

perform :: Handler effect -> effect a -> IO a
perform (Handler tag clause) operation = control0 tag (\k -> clause operation (prompt tag . k . return))

data State s a where
  Get :: State s s
  Put :: !s -> State s ()

get :: Handler (State s) -> IO s
get state = perform state Get

put :: Handler (State s) -> s -> IO ()
put state = perform state . Put

runState :: s -> (Handler (State s) -> IO r) -> IO r
runState initial body = do
  cell <- newIORef initial
  handle (interpretState cell) body

interpretState :: IORef s -> State s a -> (a -> IO r) -> IO r
interpretState cell Get resume = readIORef cell >>= resume
interpretState cell (Put value) resume = writeIORef cell value >> resume ()
