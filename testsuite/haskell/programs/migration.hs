{-# OPTIONS_GHC -with-rtsopts=-N2 #-}
-- Continuations that are resumed on other capabilities.
import Control.Concurrent
import Control.Exception
import Control.Monad
import Control.Shift
import Data.Either (partitionEithers)

data Step = Done Int Int | Suspended (Continuation Int Step)

getCapability :: IO Int
getCapability = fst <$> (myThreadId >>= threadCapability)

-- | Runs the action on each index at once, on the capability with that index.
runOnEach :: [Int] -> (Int -> IO a) -> IO [a]
runOnEach indices action = mapM start indices >>= mapM takeMVar
  where start index = newEmptyMVar >>= \result -> result <$ forkOn index (action index >>= putMVar result)

-- | Captures 1,000 frames, each of which adds 1.
captureFrames :: IO (Continuation Int Step)
captureFrames = do
  Suspended continuation <- reset (Done <$> descend (1000 :: Int) <*> getCapability)
  pure continuation
  where
    descend 0 = shift (pure . Suspended)
    descend depth = descend (depth - 1) >>= evaluate . (+ 1)

getResult :: Step -> (Int, Int)
getResult (Done value capability) = (value, capability)
getResult (Suspended _) = error "the continuation captured again"

main :: IO ()
main = do
  [shared] <- runOnEach [0] (const captureFrames)
  runOnEach [0 .. 3] (\index -> getResult . last <$> replicateM 100 (applyContinuation shared index)) >>= print

  outcomes <- replicateM 100 $ do
    contended <- captureFrames
    (failures, results) <- partitionEithers <$> runOnEach [0 .. 3] (try . applyContinuationOneShot contended)
    pure (failures == replicate 3 ContinuationConsumed && length results == 1)
  print (and outcomes)
