{-# LANGUAGE MagicHash, UnboxedTuples #-}
import Control.Concurrent.STM
import Control.Exception
import Control.Prompt
import Control.Shift
import GHC.Conc (unsafeIOToSTM)
import GHC.IO (IO (..), unIO)
import Reprise.Prim
import System.IO.Unsafe (unsafePerformIO)

failure :: IO a -> IO ()
failure action = try action >>= putStrLn . either (show :: ContinuationError -> String) (const "no error")

escape :: IO Int
escape = shift (\_ -> pure (0 :: Int))

main :: IO ()
main = do
  print =<< reset ((+ 1) <$> shift (\k -> applyContinuation k (1 :: Int) >>= applyContinuation k :: IO Int) :: IO Int)
  tag <- newPromptTag
  print =<< prompt tag (('a' :) <$> control0 tag (\k -> (++) <$> k (pure "b") <*> k (pure "c")))

  failure escape
  failure (reset (evaluate (unsafePerformIO escape)))
  failure (reset (atomically (unsafeIOToSTM escape)))
  failure (reset (shift (\k -> applyContinuationOneShot k () >> applyContinuation k () :: IO ()) :: IO ()))

  stopped <- try (reset (shift (\k -> discontinue k Overflow :: IO ()) `finally` putStrLn "clean-up" :: IO ()))
  print (stopped :: Either ArithException ())

  IO $ \s -> case newPromptTag# s of
    (# s', key #) ->
      let look = IO $ \t -> case lookupMark# key t of
            (# t', 1#, value #) -> (# t', value #)
            (# t', _, _ #) -> (# t', "no mark" #)
          leave = IO (abort# key (unIO (pure "aborted"))) `finally` putStrLn "not run"
          actions = [IO (withMark# key "marked" (unIO look)), look, IO (prompt# key (unIO leave))]
      in unIO (mapM_ (>>= putStrLn) actions) s'
